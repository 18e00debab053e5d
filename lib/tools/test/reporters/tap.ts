// TAP version 13.

import { inspect } from '../../../core/util/inspect';
import { isDate } from '../../../core/util/types';
import { isError, type TestFailure } from '../errors';
import type { Result, TestEvent } from '../report';
import { coverageTable } from './coverage-table';
import type { Format } from './formats';
import { indent } from './text';

const ESCAPES: Record<string, string> = { '\b': 'b', '\f': 'f', '\t': 't', '\n': 'n', '\r': 'r', '\v': 'v' };

function escaped(text: string): string {
  // TAP has escapes only for the backslash and "#", so the backslash of any other is escaped in its turn.
  return text.replace(/[\b\f\t\n\r\v]/g, (control) => `\\${ESCAPES[control]}`).replace(/[\\#]/g, '\\$&');
}

const DEEPEST_FIELD = 6;

const isRecord = (value: unknown): value is object =>
  Array.isArray(value) || Object.prototype.toString.call(value) === '[object Object]';

/** `within` has the objects that hold the value. */
function yamlField(key: string, value: unknown, within: unknown[] = []): string {
  if (value === null) return `${key}: ~`;
  if (within.includes(value)) return `${key}: <Circular>`;
  if (isDate(value)) return `${key}: ${inspect(value)}`;
  const members = isRecord(value) && within.length < DEEPEST_FIELD ? Object.entries(value) : [];
  const lines = members
    .filter(([, member]) => member !== undefined)
    .map(([name, member]) => yamlField(/^\w+$/.test(name) ? name : JSON.stringify(name), member, [...within, value]));
  if (lines.length > 0) return `${key}:\n${indent(lines.join('\n'), '  ')}`;
  const text = typeof value === 'string' ? value : inspect(value, { breakLength: Infinity });
  if (text.includes('\n') || key === 'stack') return `${key}: |-\n${indent(text, '  ')}`;
  const isBare = typeof value === 'number' || typeof value === 'boolean';
  return `${key}: ${isBare ? text : `'${text.replaceAll("'", "''")}'`}`;
}

function failureFields(failure: TestFailure): object {
  const { failureType, exitCode, signal } = failure as TestFailure & Record<string, unknown>;
  const source = (isError(failure.cause) ? failure.cause : failure) as Error & Record<string, unknown>;
  const frames = `${source.stack}`.match(/(?<=^ {4}at ).*/gm);
  return {
    failureType,
    exitCode,
    signal,
    error: source.message,
    code: source.code ?? failure.code,
    name: source.name === 'Error' ? undefined : source.name,
    expected: source.expected,
    actual: source.actual,
    operator: source.operator,
    stack: frames?.join('\n'),
  };
}

function formatResult(result: Result): string {
  const { error, duration_ms, type } = result.details;
  const directives = { SKIP: result.skip, TODO: result.todo, 'EXPECTED FAILURE': result.expectFailure };
  let title = `${error ? 'not ok' : 'ok'} ${result.testNumber} - ${escaped(result.name)}`;
  for (const [word, reason] of Object.entries(directives))
    if (reason !== undefined) title += typeof reason === 'string' ? ` # ${word} ${escaped(reason)}` : ` # ${word}`;
  const location = error && result.file ? `${result.file}:${result.line}:${result.column}` : undefined;
  const fields = Object.entries({ duration_ms, type, location, ...(error && failureFields(error)) })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => yamlField(key, value));
  return `${title}\n${indent(['---', ...fields, '...'].join('\n'), '  ')}`;
}

function formatEvent({ type, data }: TestEvent): string | undefined {
  switch (type) {
    case 'test:start':
      return `# Subtest: ${escaped(data.name)}`;
    case 'test:pass':
    case 'test:fail':
      return formatResult(data);
    case 'test:plan':
      return `1..${data.count}`;
    case 'test:diagnostic':
    case 'test:log':
    case 'test:stdout':
    case 'test:stderr':
      return `# ${escaped(data.message.trimEnd())}`;
    case 'test:coverage':
      return coverageTable(data.summary, '# ', false);
    case 'test:interrupted':
      return data.tests.map(({ name }) => `# Interrupted while running: ${escaped(name)}`).join('\n');
    default:
      return undefined;
  }
}

export const tap: Format = () => {
  let header = 'TAP version 13\n';
  return {
    format(event) {
      const text = formatEvent(event);
      const nesting = event.data && 'nesting' in event.data ? event.data.nesting : 0;
      const output = text ? `${header}${indent(text, '    '.repeat(nesting))}\n` : header;
      header = '';
      return output;
    },
    end: () => header,
  };
};
