// exec() and execFile(): run a command and collect what it prints.

import { Buffer } from '../../core/buffer/buffer';
import { errorName } from '../../core/errors/system';
import { type AnyFunction, checkFunction } from '../../core/errors/validate';
import { setTimeout } from '../../core/loop/timers';
import type { ChildProcess } from './child';
import { checkLimits, checkMaxBuffer, type Options, ownOptions } from './command';
import { ERR_CHILD_PROCESS_STDIO_MAXBUFFER } from './errors';
import { MAX_BUFFER, parseExecArguments, shellOptions } from './exec-arguments';
import { spawn } from './spawn';

type Output = string | Buffer;

/** Returns a function that gives all that has been collected. */
function collect(child: ChildProcess, name: 'stdout' | 'stderr', options: Options, onOverflow: (error: Error) => void) {
  const stream = child[name];
  const { encoding } = options;
  const isText = encoding !== 'buffer' && Buffer.isEncoding(encoding as string);
  const chunks: Output[] = [];
  let room = options.maxBuffer ?? Number.POSITIVE_INFINITY;
  if (isText) stream?.setEncoding(encoding as BufferEncoding);
  stream?.on('data', (chunk: Output) => {
    const size =
      typeof chunk === 'string' ? Buffer.byteLength(chunk, stream.readableEncoding ?? undefined) : chunk.length;
    chunks.push(size > room ? chunk.slice(0, Math.max(room, 0)) : chunk);
    room -= size;
    if (room < 0) onOverflow(ERR_CHILD_PROCESS_STDIO_MAXBUFFER(name));
  });
  // The caller may have set an encoding on the stream.
  return (): Output => (isText || stream?.readableEncoding ? chunks.join('') : Buffer.concat(chunks as Buffer[]));
}

export function execFile(file: unknown, ...rest: unknown[]): ChildProcess {
  const { args, options: given, callback } = parseExecArguments(rest);
  const options = ownOptions({ encoding: 'utf8', maxBuffer: MAX_BUFFER }, given);
  checkLimits(options);
  checkMaxBuffer(options);
  const child = spawn(file, args, ownOptions(options, { timeout: 0, stdio: 'pipe', detached: false }));

  let failure: Error | undefined;
  let isKilled = false;
  let isFinished = false;

  function closeOutput(): void {
    child.stdout?.destroy();
    child.stderr?.destroy();
  }

  function stop(reason?: Error): void {
    failure ??= reason;
    isKilled = true;
    closeOutput();
    child.kill(options.killSignal ?? undefined);
  }

  function finish(code?: number | null, signal?: string | null): void {
    if (isFinished) return;
    isFinished = true;
    timer?.close();
    if (!callback) return;
    const [out, err] = [stdout(), stderr()];
    if (!failure && code === 0 && signal === null) {
      callback(null, out, err);
      return;
    }
    const cmd = [file, ...args].join(' ');
    failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${err}`), {
      code: code && code < 0 ? errorName(code) : code,
      killed: child.killed || isKilled,
      signal,
    });
    callback(Object.assign(failure, { cmd }), out, err);
  }

  const stdout = collect(child, 'stdout', options, stop);
  const stderr = collect(child, 'stderr', options, stop);
  const timer = options.timeout ? setTimeout(stop, options.timeout) : undefined;
  child.on('close', finish);
  child.on('error', (error: Error) => {
    failure = error;
    closeOutput();
    finish();
  });
  return child;
}

export function exec(command: unknown, options?: unknown, callback?: unknown): ChildProcess {
  const omitsOptions = typeof options === 'function';
  const done = omitsOptions ? options : callback;
  if (done != null) checkFunction(done, 'callback');
  // Through the module object, where test doubles and monitoring agents replace it.
  return require(import('./public')).childProcess.execFile(
    command,
    shellOptions(command, omitsOptions ? {} : options),
    done,
  );
}

function definePromiseForm(start: (file: unknown, ...rest: unknown[]) => ChildProcess): void {
  function promised(file: unknown, ...rest: unknown[]) {
    const { promise, resolve, reject } = Promise.withResolvers();
    const settle: AnyFunction = (error, stdout, stderr) =>
      error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr });
    return Object.assign(promise, { child: start(file, ...rest, settle) });
  }
  Object.defineProperty(promised, 'name', { value: start.name });
  Object.defineProperty(start, Symbol.for('nodejs.util.promisify.custom'), { value: promised });
}

definePromiseForm(exec);
definePromiseForm(execFile);
