// What is printed when an error ends the program.

import { optionEnabled } from '../../core/library/options';
import { sourceExcerpt } from '../../native/loop';
import { readSource } from '../../native/resolver';
import { writeFully } from '../../native/stdio';
import { leaveNetwork, settleStdio } from './stdio';
import { runtimeName } from './warnings';

const STDERR = 2;
const USER_FRAME = /^ +at (?:async )?(?:.*? \()?((?:\/|file:\/\/).*):(\d+):(\d+)\)?$/m;

function orElse<T>(attempt: () => T, fallback: T): T {
  try {
    return attempt();
  } catch {
    return fallback;
  }
}

// The newest frame that is in one of the program's files.
function callerExcerpt(stack: string): string {
  const frame = USER_FRAME.exec(stack);
  if (!frame) return '';
  const [, file, line, column] = frame;
  const path = file.startsWith('file:') ? require(import('../../core/url/file')).fileURLToPath(file) : file;
  const source = readSource(path).split(/\r?\n/)[Number(line) - 1];
  return `${file}:${line}\n${source}\n${source.slice(0, Number(column) - 1).replace(/[^\t]/g, ' ')}^\n`;
}

// A line of gyre's own library would tell the user nothing.
function chooseExcerpt(error: unknown, thrownAt: string): string {
  const isUseful = (excerpt: string) => excerpt !== '' && !excerpt.startsWith('node:');
  if (isUseful(thrownAt)) return thrownAt;
  if (!Error.isError(error)) return '';
  const madeAt = sourceExcerpt(error);
  return isUseful(madeAt) ? madeAt : callerExcerpt(String(error.stack));
}

function describe(error: unknown): string {
  const inspect = () => {
    const colors = require(import('../../core/util/colorize')).shouldColorize(process.stderr);
    return require(import('../../core/util/inspect')).inspect(error, { colors, customInspect: false, depth: 5 });
  };
  const plain = orElse(() => String((error as Error | undefined)?.stack ?? error), '<toString() threw exception>');
  return Object(error) === error ? orElse(inspect, plain) : plain;
}

export function reportCrash(error: unknown, thrownAt: string): void {
  const compiled = orElse(() => chooseExcerpt(error, thrownAt), '');
  const excerpt = orElse(() => require(import('../modules/source-maps/excerpt')).originalExcerpt(compiled), compiled);
  const description = describe(error);
  const isObject = Object(error) === error;
  // The vm module and the loaders put the line in the stack themselves.
  const isShown = excerpt === '' || /^.*:\d+\n.*\n[ \t]*\^+\n/.test(description);
  let text = isObject ? `${isShown ? '' : `${excerpt}\n`}${description}` : `\n${excerpt}${description}`;
  if (optionEnabled('--trace-uncaught') && excerpt !== '') {
    const [place, , carets] = excerpt.split('\n');
    text += `\nThrown at:\n    at ${place}:${carets.indexOf('^') + 1}`;
  } else if (!isObject) {
    text += `\n(Use \`${runtimeName()} --trace-uncaught ...\` to show where the exception was thrown)`;
  }
  orElse(() => require(import('../report/report')).reportUncaught(error), undefined);
  leaveNetwork(true);
  settleStdio();
  if (optionEnabled('--extra-info-on-fatal-exception', true))
    text += `\n\ngyre v${process.versions.gyre}, with the API of Node.js ${process.version}`;
  writeFully(STDERR, `${text}\n`);
}

/** For --trace-exit. */
export function reportExit(code: number): void {
  const trace = {
    name: `(node:${process.pid}) WARNING`,
    message: `Exited the environment with code ${code}`,
    stack: '',
  };
  Error.captureStackTrace(trace, reportExit);
  leaveNetwork(false);
  settleStdio();
  writeFully(STDERR, `${trace.stack}\n`);
}
