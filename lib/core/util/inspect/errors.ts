// An error prints as its stack, tidied, followed by whatever the stack does not say.

import { lazy } from '../../library/lazy';
import { type Fields, isError, objectTag } from '../kind';
import { heading } from './identity';
import type { Printer } from './printer';
import type { Shape } from './shapes';

const url = lazy(() => require(import('../../url/file')));

const FRAME_START = '\n    at';
const FEWEST_SHARED_WITH_CAUSE = 4;
const FEWEST_REPEATED = 3;
const LONGEST_REPEATED_RUN = 100;
const SHORT_STACK = 10;
const UNREADABLE = Symbol('unreadable');

function read(error: object, key: string): unknown {
  try {
    return (error as Fields)[key];
  } catch {
    return UNREADABLE;
  }
}

function stackOf(printer: Printer, error: object): string | undefined {
  const stack = read(error, 'stack');
  if (stack === UNREADABLE) return;
  if (stack && typeof stack === 'string') return stack;
  let summary: string;
  try {
    summary = Error.prototype.toString.call(error);
  } catch {
    return;
  }
  return stack ? `${summary}\n    ${printer.within(error, stack, 4)}` : summary;
}

// Makes the first line name the error's class, where it names only a base class.
function withClassName(stack: string, shape: Shape, given: unknown): string {
  if (shape.name === null) {
    const [, name] = /^([A-Z][\w ()[\]-]+)(?::|\n\s+at)/.exec(stack) ?? /^([\w-]*Error)$/.exec(stack) ?? [];
    return name ? heading(shape, name) + stack.slice(name.length) : `${heading(shape, 'Error')}: ${stack}`;
  }
  const className = heading(shape, 'Error');
  const name = given === UNREADABLE ? 'Error' : (given ?? 'Error');
  if (typeof name !== 'string') return stack.replace(String(name), (found) => `${found} [${className}]`);
  const rest = stack.slice(name.length);
  if (!name.endsWith('Error') || !stack.startsWith(name) || !/^(?:$|[:\n])/.test(rest)) return stack;
  return className.includes(name) ? className + rest : `${className} [${name}]${rest}`;
}

function foldSharedWithCause(printer: Printer, frames: string[], cause: unknown): void {
  const stack = isError(cause) ? read(cause, 'stack') : undefined;
  if (typeof stack !== 'string') return;
  const theirs = stack.split('\n');
  for (let start = 0; start + FEWEST_SHARED_WITH_CAUSE <= frames.length; start++) {
    const theirStart = theirs.indexOf(frames[start]);
    if (theirStart === -1) continue;
    let length = 1;
    while (start + length < frames.length && frames[start + length] === theirs[theirStart + length]) length++;
    if (length < FEWEST_SHARED_WITH_CAUSE) continue;
    frames.splice(
      start + 1,
      length - 2,
      printer.stylize(`    ... ${length - 2} lines matching cause stack trace ...`, 'undefined'),
    );
    return;
  }
}

// The run of frames at `start` whose immediate repetitions cover the most lines.
function bestRepetition(frames: string[], start: number): { period: number; lines: number } {
  let best = { period: 1, lines: 0 };
  for (let period = 1; period <= LONGEST_REPEATED_RUN && start + 2 * period <= frames.length; period++) {
    let matched = 0;
    while (frames[start + matched] === frames[start + period + matched]) matched++;
    const lines = matched - (matched % period);
    if (lines > best.lines) best = { period, lines };
  }
  return best;
}

function foldRepetitions(printer: Printer, frames: string[]): string[] {
  const kept: string[] = [];
  for (let at = 0; at < frames.length; ) {
    const { period, lines } = bestRepetition(frames, at);
    if (lines < FEWEST_REPEATED) {
      kept.push(frames[at++]);
      continue;
    }
    const what = lines === period ? 'lines ' : `${period} lines ${lines / period} times`;
    kept.push(
      ...frames.slice(at, at + period),
      printer.stylize(`    ... collapsed ${lines} duplicate lines matching above ${what}...`, 'undefined'),
    );
    at += period + lines;
  }
  return kept;
}

function workingDirectories(): string[] {
  try {
    const cwd = process.cwd();
    return [url().pathToFileURL(cwd).href, cwd].map((prefix) => `${prefix}/`);
  } catch {
    return []; // It has been deleted.
  }
}

// Dims the runtime's own frames and the working directory, and underlines the names of packages.
function colorFrame(printer: Printer, frame: string, directories: string[]): string {
  const dim = (text: string) => printer.stylize(text, 'undefined');
  if (/^ {4}at (?:[^/\\(]+ \()?node:.+:\d+:\d+\)?$/.test(frame)) return dim(frame);
  const marked = frame.replace(/(?<=\/node_modules\/)(?:@[^/]+\/)?[^/]+/g, (name) => printer.stylize(name, 'module'));
  const directory = directories.find((prefix) => marked.includes(prefix));
  if (directory === undefined) return marked;
  if (!marked.includes(`(${directory}`) || !marked.endsWith(')')) return marked.replace(directory, dim);
  return marked.slice(0, -1).replace(`(${directory}`, dim) + dim(')');
}

function countLines(text: string, firstNewline: number): number {
  let count = 0;
  for (let at = firstNewline; at !== -1; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

function tidyFrames(printer: Printer, error: object, stack: string): string {
  const message = read(error, 'message');
  const messageAt = typeof message === 'string' ? stack.indexOf(message) : -1;
  const framesAt = stack.indexOf(FRAME_START, messageAt > 0 ? messageAt + (message as string).length : 0);
  if (framesAt === -1) return `[${stack}]`;
  const cause = read(error, 'cause');
  if (cause === undefined && !printer.settings.colors && countLines(stack, framesAt) <= SHORT_STACK) return stack;
  let frames = stack.slice(framesAt + 1).split('\n');
  foldSharedWithCause(printer, frames, cause);
  if (frames.length > SHORT_STACK) frames = foldRepetitions(printer, frames);
  if (printer.settings.colors) {
    const directories = workingDirectories();
    frames = frames.map((frame) => colorFrame(printer, frame, directories));
  }
  return `${stack.slice(0, framesAt)}\n${frames.join('\n')}`;
}

export function describeError(printer: Printer, shape: Shape): void {
  const error = shape.value;
  const stack = stackOf(printer, error);
  if (stack === undefined) {
    shape.label = objectTag(error);
    return;
  }
  if (!printer.settings.showHidden) {
    shape.keys = shape.keys.filter((key) => {
      if (key !== 'name' && key !== 'message' && key !== 'stack') return true;
      const value = read(error, key);
      return value === UNREADABLE || (typeof value === 'string' && !stack.includes(value));
    });
  }
  for (const key of ['cause', 'errors']) {
    if (!Object.hasOwn(error, key) || shape.keys.includes(key)) continue;
    if (key === 'cause' || Array.isArray(read(error, key))) shape.keys.push(key);
  }
  const text = tidyFrames(printer, error, withClassName(stack, shape, read(error, 'name')));
  shape.label = printer.indent === 0 ? text : text.replaceAll('\n', printer.newline());
}
