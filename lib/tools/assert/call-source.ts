// Finds the text of a failed assert.ok() call in the line that V8 kept.

import type { AnyFunction } from '../../core/errors/validate';
import { sourceLine } from '../../native/introspect';

const STRING = String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\x60(?:[^\x60\\]|\\.)*\x60`;
const CALLEE_BEFORE = /(?<=((?:[\p{ID_Continue}$]|\??\.|\[['"][\w$]*['"]\])*\[?))/uy;
const REGEXP_LITERAL = String.raw`(?<=[(,!=&|?:]\s*)/(?![/*])(?:[^/\\[]|\\.|\[(?:[^\]\\]|\\.)*\])+/`;
const TOKEN = new RegExp(`${STRING}|${REGEXP_LITERAL}|[();]`, 'g');
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what gets escaped
const CONTROL = /[\x00-\x08\x0b\x0c\x0e-\x1f]/g;

function callEnd(line: string, column: number): number {
  let depth = 0;
  for (const { 0: token, index } of line.slice(column).matchAll(TOKEN)) {
    if (token === '(') depth++;
    if (token === ')' && --depth <= 0) return column + index + 1;
    if (token === ';' && depth === 0) return column + index;
  }
  return line.length;
}

/** How the running `callee` was called, as far as the end of that line. */
export function callSource(callee: AnyFunction): string | undefined {
  const site = {};
  const limit = Error.stackTraceLimit;
  Reflect.set(Error, 'stackTraceLimit', 1);
  Error.captureStackTrace(site, callee);
  Reflect.set(Error, 'stackTraceLimit', limit);
  const [line, column] = sourceLine(site) ?? [];
  if (!line || column === undefined || column < 0) return;

  CALLEE_BEFORE.lastIndex = column;
  const receiver = CALLEE_BEFORE.exec(line)?.[1].replace(/^\??\./, '') ?? '';
  const call = receiver + line.slice(column, callEnd(line, column));
  return call.replace(CONTROL, (character) => JSON.stringify(character).slice(1, -1));
}
