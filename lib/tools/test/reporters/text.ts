// What the reporters for people share.

import { describe } from '../errors';
import type { Result } from '../report';

const COLORS = { red: 31, green: 32, yellow: 33, blue: 34, gray: 90 };

export function paint(colors: boolean, color: keyof typeof COLORS, text: string): string {
  return colors ? `\x1b[${COLORS[color]}m${text}\x1b[39m` : text;
}

export function indent(text: string, prefix: string): string {
  return prefix + text.replaceAll('\n', `\n${prefix}`);
}

/** "✔ name (1.2ms)". */
export function resultLine({ name, details, skip, todo, expectFailure }: Result, colors: boolean): string {
  const reason = (value: string | boolean, word: string) => ` # ${typeof value === 'string' ? value : word}`;
  let text = details.duration_ms ? `${name} ${paint(colors, 'gray', `(${details.duration_ms}ms)`)}` : name;
  if (skip !== undefined) return paint(colors, 'gray', `﹣ ${text}${reason(skip, 'SKIP')}`);
  if (todo !== undefined) text += reason(todo, 'TODO');
  else if (expectFailure !== undefined) text += ' # EXPECTED FAILURE';
  if (!details.error) return paint(colors, 'green', `✔ ${text}`);
  return todo === undefined ? paint(colors, 'red', `✖ ${text}`) : paint(colors, 'yellow', `⚠ ${text}`);
}

export function failureText(result: Result, colors: boolean): string {
  return `${resultLine(result, colors)}\n${indent(describe(result.details.error?.cause, colors), '  ')}\n`;
}
