// JUnit XML. A test that has subtests becomes a <testsuite>.

import { os } from '../../../io/os/public';
import { describe } from '../errors';
import type { Result } from '../report';
import type { Format } from './formats';

interface Group {
  name: string;
  lines: string[];
  results: Result[];
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** XML has no way to write most control characters. */
function escaped(value: unknown): string {
  return `${value}`.replace(/[&<>"]|(?![\t\n\r])\p{Cc}/gu, (character) => ENTITIES[character] ?? '\ufffd');
}

function element(tag: string, attributes: object, content: string[] = []): string[] {
  const written = Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}="${escaped(value).replaceAll('\n', '&#10;')}"`);
  const opening = `<${tag}${written.join('')}`;
  if (content.length === 0) return [`${opening}/>`];
  return [`${opening}>`, ...content.map((line) => `\t${line}`), `</${tag}>`];
}

function seconds({ details }: Result): string {
  return (details.duration_ms / 1000).toFixed(6);
}

function testCase(result: Result, classname: string): string[] {
  const { name, file, skip, todo } = result;
  const { error } = result.details;
  const content: string[] = [];
  if (skip ?? todo) content.push(...element('skipped', { type: skip ? 'skipped' : 'todo', message: skip ?? todo }));
  if (error)
    content.push(
      ...element('failure', { type: error.failureType, message: error.message }, [escaped(describe(error))]),
    );
  return element('testcase', { name, time: seconds(result), classname, file, failure: error?.message }, content);
}

function testSuite(result: Result, { lines, results }: Group): string[] {
  const { error } = result.details;
  // Its own failure, such as a hook's, would otherwise show nowhere.
  const failedItself = error !== undefined && error.failureType !== 'subtestsFailed';
  const cases = failedItself ? [...results, result] : results;
  const attributes = {
    name: result.name,
    time: seconds(result),
    disabled: 0,
    errors: 0,
    tests: cases.length,
    failures: cases.filter(({ details }) => details.error).length,
    skipped: cases.filter(({ skip, todo }) => skip ?? todo).length,
    hostname: os.hostname(),
  };
  return element('testsuite', attributes, failedItself ? [...lines, ...testCase(result, result.name)] : lines);
}

export const junit: Format = () => {
  // The root, and then the open test at each level of nesting.
  const groups: Group[] = [{ name: 'test', lines: [], results: [] }];
  return {
    format({ type, data }) {
      if (type === 'test:start') {
        groups[data.nesting + 1] = { name: data.name, lines: [], results: [] };
      } else if (type === 'test:pass' || type === 'test:fail') {
        const [parent, own] = groups.slice(data.nesting);
        const suites = groups.slice(1, data.nesting + 1).map(({ name }) => name);
        const classname = suites.join('.') || parent.name;
        parent.results.push(data);
        for (const line of own.results.length > 0 ? testSuite(data, own) : testCase(data, classname))
          parent.lines.push(line);
      } else if (type === 'test:diagnostic') {
        groups[data.nesting].lines.push(`<!-- ${escaped(data.message).replaceAll('--', '&#45;&#45;')} -->`);
      }
      return '';
    },
    end: () => `<?xml version="1.0" encoding="utf-8"?>\n${element('testsuites', {}, groups[0].lines).join('\n')}\n`,
  };
};
