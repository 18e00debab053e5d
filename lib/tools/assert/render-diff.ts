// Draws the difference between two printed values, under a legend.

import { shouldColorize } from '../../core/util/colorize';
import { type Edit, editScript } from '../../core/util/diff';
import { paint } from '../../core/util/inspect/colors';
import { canWriteDirectly } from '../../host/process/stdio';

const PLAIN = '\x1b[39m';
const DEFAULT_WIDTH = 80;
// A difference this near the start needs no pointer.
const OBVIOUS_COLUMNS = 3;
// Of a longer run of unchanged lines, the first few and the last are shown.
const LONGEST_WHOLE_RUN = 7;
const LEADING_CONTEXT = 5;

// Undefined when stderr is known to be no terminal, which saves making its stream.
function terminal(): NodeJS.WriteStream | undefined {
  return !canWriteDirectly(2) && process.stderr.isTTY ? process.stderr : undefined;
}

export function usesColors(): boolean {
  return shouldColorize(terminal());
}

function colored(text: string, side: Edit[0]): string {
  return side === 0 ? PLAIN + text + PLAIN : paint(text, side === 1 ? 'green' : 'red');
}

function marked(text: string, side: 1 | -1, colors: boolean): string {
  const sign = `${side === 1 ? '+' : '-'}${text}`;
  return colors ? colored(sign, side) : sign;
}

function legend(colors: boolean): string {
  return `${marked(' actual', 1, colors)} ${marked(' expected', -1, colors)}`;
}

export function characterDiff(actual: string, expected: string): string {
  const characters = editScript([...actual], [...expected]).map(([side, character]) => colored(character, side));
  return `${colored('actual', 1)} ${colored('expected', -1)}\n\n${characters.join('')}`;
}

/** For single lines. Points at the first difference if both fit the terminal. */
export function sideBySide(actual: string, expected: string): string {
  const colors = usesColors();
  const text = `${legend(colors)}\n\n${marked('', 1, colors)} ${actual}\n${marked('', -1, colors)} ${expected}`;
  if (actual.length + expected.length > (terminal()?.columns ?? DEFAULT_WIDTH)) return text;
  const column = actual.split('').findIndex((character, i) => character !== expected[i]);
  return column < OBVIOUS_COLUMNS ? text : `${text}\n${' '.repeat(column + 2)}^`;
}

/** A member that only gained or lost its comma has not changed. */
export function lineDiff(actual: string, expected: string, ignoreCommas: boolean): string {
  const colors = usesColors();
  const withoutComma = (line: string) => (ignoreCommas && line.endsWith(',') ? line.slice(0, -1) : line);
  const lines: string[] = [];
  let unchanged: string[] = [];
  let skipped = false;
  for (const [side, line] of editScript(actual.split('\n'), expected.split('\n'), withoutComma)) {
    if (side === 0) {
      unchanged.push(`${colors ? PLAIN : ''}  ${line}`);
      continue;
    }
    if (unchanged.length > LONGEST_WHOLE_RUN) {
      unchanged.splice(LEADING_CONTEXT, unchanged.length - LEADING_CONTEXT - 1, colors ? paint('...', 'blue') : '...');
      skipped = true;
    }
    lines.push(...unchanged, `${marked('', side, colors)} ${line}`);
    unchanged = [];
  }
  lines.push(...unchanged.slice(0, LEADING_CONTEXT));
  return `${legend(colors)}${skipped ? '\n... Skipped lines' : ''}\n\n${lines.join('\n')}`;
}
