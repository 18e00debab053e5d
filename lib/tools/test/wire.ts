// How a test file's process reports to the runner: marked lines of JSON on standard output, where they
// keep their order among what the tests print.

import { inspect } from '../../core/util/inspect';
import { describe, isError } from './errors';
import type { Sink, TestEvent } from './report';

export type Message = TestEvent | { type: 'allow'; timeout: number };

const MARK = '\x1egyre-test:';
const MAX_DEPTH = 8;
const MAX_ITEMS = 1000;

/** The value of NODE_TEST_CONTEXT. It names the runner, so that grandchildren know that it is not for them. */
export const contextFor = (runnerPid: number) => `child-${runnerPid}`;

export function isRunnerChild(): boolean {
  return process.env.NODE_TEST_CONTEXT === contextFor(process.ppid);
}

type Packed =
  | string
  | number
  | boolean
  | null
  | { kind: 'undefined' }
  | { kind: 'number' | 'bigint' | 'opaque'; text: string }
  | { kind: 'array'; items: Packed[] }
  | { kind: 'object' | 'error'; entries: [string, Packed][]; text?: string };

/** What JSON cannot hold goes as the text that inspect() gives for it. */
function pack(value: unknown, ancestors: unknown[]): Packed {
  if (value === undefined) return { kind: 'undefined' };
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number') return Number.isFinite(value) ? value : { kind: 'number', text: `${value}` };
  if (typeof value === 'bigint') return { kind: 'bigint', text: `${value}` };
  if (typeof value === 'object' && ancestors.length < MAX_DEPTH && !ancestors.includes(value)) {
    const inner = [...ancestors, value];
    const entries = (keys: string[]) =>
      keys.map((key): [string, Packed] => [key, pack(Reflect.get(value, key), inner)]);
    if (isError(value)) {
      const keys = ['name', 'message', ...Object.getOwnPropertyNames(value)];
      return { kind: 'error', entries: entries(keys), text: describe(value) };
    }
    if (Array.isArray(value) && value.length <= MAX_ITEMS)
      return { kind: 'array', items: Array.from(value, (item) => pack(item, inner)) };
    if (Object.getPrototypeOf(value) === Object.prototype)
      return { kind: 'object', entries: entries(Object.keys(value)) };
  }
  return { kind: 'opaque', text: describe(value) };
}

function shownAs(target: object, text: string | undefined): object {
  return Object.defineProperty(target, inspect.custom, { value: () => text });
}

function unpack(packed: Packed): unknown {
  if (typeof packed !== 'object' || packed === null) return packed;
  switch (packed.kind) {
    case 'undefined':
      return undefined;
    case 'number':
      return Number(packed.text);
    case 'bigint':
      return BigInt(packed.text);
    case 'opaque':
      return shownAs({}, packed.text);
    case 'array':
      return packed.items.map(unpack);
    default: {
      const fields = Object.fromEntries(packed.entries.map(([key, value]) => [key, unpack(value)]));
      return packed.kind === 'object' ? fields : shownAs(Object.assign(new Error(), fields), packed.text);
    }
  }
}

export function parentSink(): Sink {
  // Bound now, since a test may mock it.
  const write = process.stdout.write.bind(process.stdout);
  const { stringify } = JSON;
  const send = (message: Message) => void write(`${MARK}${stringify(pack(message, []))}\n`);
  return { write: send, allow: (timeout) => send({ type: 'allow', timeout }), end: () => undefined };
}

/** Splits a line of the child's output into what a test printed and the message after it. */
export function parseLine(line: string): [printed: string, message?: Message] {
  const start = line.indexOf(MARK);
  if (start < 0) return [line];
  try {
    return [line.slice(0, start), unpack(JSON.parse(line.slice(start + MARK.length))) as Message];
  } catch {
    // Cut short by a crash.
    return [line];
  }
}
