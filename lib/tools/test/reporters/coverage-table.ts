// The table of a 'test:coverage' event, for the spec and TAP reporters.

import { posix as path } from '../../../core/path/posix';
import type { FileSummary, Summary, Totals } from '../coverage/summary';
import { paint } from './text';

const HEADINGS = ['line %', 'branch %', 'funcs %'];
const LAST_HEADING = 'uncovered lines';
const TOTALS = 'all files';
const BETWEEN = ' | ';
/** Of a row without its first and last cells. */
const FIXED_WIDTH = ['', ...HEADINGS, ''].join(BETWEEN).length + 1;

interface Row {
  depth: number;
  name: string;
  /** A folder has neither. */
  totals?: Totals;
  missed?: string;
}

/** Such as "3 7-9". */
function missedLines({ lines }: FileSummary): string {
  const runs: number[][] = [];
  for (const { line, count } of lines) {
    const run = runs.at(-1);
    if (count > 0) continue;
    if (run?.at(-1) === line - 1) run[1] = line;
    else runs.push([line]);
  }
  return runs.map((run) => run.join('-')).join(' ');
}

function rowsOf(entries: { parts: string[]; file: FileSummary }[], depth: number): Row[] {
  return [...Map.groupBy(entries, ({ parts }) => parts[depth])].flatMap(([name, below]) => {
    const [{ parts, file }] = below;
    if (parts.length === depth + 1) return { depth, name, totals: file, missed: missedLines(file) };
    return [{ depth, name }, ...rowsOf(below, depth + 1)];
  });
}

function colorOf(percent: number) {
  if (percent > 90) return 'green';
  return percent > 50 ? 'yellow' : 'red';
}

/** Each line starts with `prefix`. The table fits the terminal, if there is one. */
export function coverageTable({ files, totals, workingDirectory }: Summary, prefix: string, colors: boolean): string {
  const rows = rowsOf(
    files.map((file) => ({ parts: path.relative(workingDirectory, file.path).split('/'), file })),
    0,
  );
  const widest = (least: string, width: (row: Row) => number) =>
    rows.reduce((most, row) => Math.max(most, width(row)), least.length);
  const deepest = widest('', ({ depth }) => depth);
  let nameWidth = widest(TOTALS, ({ name }) => deepest + name.length);
  let missedWidth = widest(LAST_HEADING, ({ missed = '' }) => missed.length);
  const room = (process.stdout.columns || Infinity) - prefix.length;
  if (nameWidth + FIXED_WIDTH + missedWidth > room) {
    nameWidth = Math.min(nameWidth, Math.floor(room / 2));
    missedWidth = Math.max(room - FIXED_WIDTH - nameWidth, 1);
  }

  function line({ depth, name, totals, missed = '' }: Row, blanks = HEADINGS.map((each) => ' '.repeat(each.length))) {
    const fits = Math.max(nameWidth - depth, 2);
    const title = ' '.repeat(depth) + (name.length > fits ? `…${name.slice(1 - fits)}` : name).padEnd(fits);
    const tail = missed.length > missedWidth ? `${missed.slice(0, missedWidth - 1)}…` : missed;
    if (!totals) return [title, ...blanks, tail].join(BETWEEN);
    const percents = [totals.coveredLinePercent, totals.coveredBranchPercent, totals.coveredFunctionPercent];
    const cells = percents.map((each, at) =>
      paint(colors, colorOf(each), each.toFixed(2).padStart(HEADINGS[at].length)),
    );
    const mean = (percents[0] + percents[1] + percents[2]) / percents.length;
    return [paint(colors, colorOf(mean), title), ...cells, tail].join(BETWEEN);
  }

  const rule = '-'.repeat(Math.max(Math.min(nameWidth + FIXED_WIDTH + missedWidth, room), 1));
  return [
    'start of coverage report',
    rule,
    line({ depth: 0, name: 'file', missed: LAST_HEADING }, HEADINGS),
    rule,
    ...rows.map((row) => line(row)),
    rule,
    line({ depth: 0, name: TOTALS, totals }),
    rule,
    'end of coverage report',
  ]
    .map((text) => paint(colors, 'blue', prefix) + text)
    .join('\n');
}
