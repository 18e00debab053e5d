import { posix as path } from '../../../core/path/posix';
import type { Result, TestData } from '../report';
import { coverageTable } from './coverage-table';
import type { Format } from './formats';
import { failureText, paint, resultLine } from './text';

export const spec: Format = (colors) => {
  const failures: Result[] = [];
  // It gets a heading only if a subtest starts before its own result comes.
  let started: TestData | undefined;
  const line = (nesting: number, text: string) => `${'  '.repeat(nesting)}${text}\n`;

  function describeFailure(result: Result): string {
    const { file, line, column } = result;
    const place = file ? `test at ${path.relative('', file)}:${line}:${column}\n` : '';
    return `\n${place}${failureText(result, colors)}`;
  }

  return {
    format({ type, data }) {
      switch (type) {
        case 'test:start': {
          const parent = started;
          started = data;
          return parent ? line(parent.nesting, `▶ ${parent.name}`) : '';
        }
        case 'test:pass':
        case 'test:fail':
          started = undefined;
          if (data.details.error && data.details.error.failureType !== 'subtestsFailed') failures.push(data);
          return line(data.nesting, resultLine(data, colors));
        case 'test:diagnostic':
        case 'test:log':
          return line(data.nesting, paint(colors, 'blue', `ℹ ${data.message}`));
        case 'test:coverage':
          return line(0, coverageTable(data.summary, 'ℹ ', colors));
        case 'test:stdout':
        case 'test:stderr':
          return data.message;
        case 'test:watch:restarted':
          return `\nRestarted at ${new Date().toLocaleString()}\n`;
        case 'test:interrupted':
          return `\nInterrupted while running:\n\n${data.tests.map(({ name }) => `⚠ ${name}\n`).join('')}`;
        default:
          return '';
      }
    },
    end() {
      if (failures.length === 0) return '';
      return `\n${paint(colors, 'red', '✖ failing tests:')}\n${failures.map(describeFailure).join('')}`;
    },
  };
};
