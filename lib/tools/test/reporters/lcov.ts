// Coverage in the trace file format of lcov, which genhtml, Codecov and editors read.

import { posix as path } from '../../../core/path/posix';
import type { FileSummary } from '../coverage/summary';
import type { Format } from './formats';

/** The format has no escapes, and a line break would start a record. */
const oneLine = (text: string) => text.replace(/[\r\n]/g, ' ');

function record(file: FileSummary, cwd: string): string[] {
  const names = file.functions.map(({ name }, index) => oneLine(name) || `anonymous_${index}`);
  return [
    `SF:${oneLine(path.relative(cwd, file.path))}`,
    ...file.functions.map(({ line }, index) => `FN:${line},${names[index]}`),
    ...file.functions.map(({ count }, index) => `FNDA:${count},${names[index]}`),
    `FNF:${file.totalFunctionCount}`,
    `FNH:${file.coveredFunctionCount}`,
    ...file.branches.map(({ line, count }, index) => `BRDA:${line},${index},0,${count}`),
    `BRF:${file.totalBranchCount}`,
    `BRH:${file.coveredBranchCount}`,
    ...file.lines.map(({ line, count }) => `DA:${line},${count}`),
    `LH:${file.coveredLineCount}`,
    `LF:${file.totalLineCount}`,
    'end_of_record',
  ];
}

export const lcov: Format = () => ({
  format({ type, data }) {
    if (type !== 'test:coverage') return '';
    const { files, workingDirectory } = data.summary;
    return `${['TN:', ...files.flatMap((file) => record(file, workingDirectory))].join('\n')}\n`;
  },
  end: () => '',
});
