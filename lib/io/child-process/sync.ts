// spawnSync(), execSync() and execFileSync().

import { Buffer, FastBuffer } from '../../core/buffer/buffer';
import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import * as native from '../../native/child';
import { signalName } from '../os/signals';
import { checkMaxBuffer, killSignalOf, type Options, ownOptions, toRequest } from './command';
import { ERR_IPC_SYNC_FORK, spawnError } from './errors';
import { MAX_BUFFER, parseExecArguments, shellOptions } from './exec-arguments';
import { planStdio, toCommand } from './stdio';

type Output = string | Buffer | null;

interface Outcome {
  error?: Error;
  status: number | null;
  signal: string | null;
  output: Output[] | null;
  pid: number;
  stdout: Output | undefined;
  stderr: Output | undefined;
}

function inputOf({ input }: Options, encoding: BufferEncoding | undefined): ArrayBufferView | undefined {
  if (!input) return undefined;
  if (typeof input === 'string') return Buffer.from(input, encoding);
  if (ArrayBuffer.isView(input)) return input;
  throw ERR_INVALID_ARG_TYPE('options.stdio[0]', ['Buffer', 'TypedArray', 'DataView', 'string'], input);
}

/** Scripts get this as process.binding('spawn_sync'). nyc replaces `spawn`, to change each child's environment. */
export const launcher = { spawn: runToEnd };

export function spawnSync(file: unknown, args?: unknown, options?: unknown): Outcome {
  return launcher.spawn(toRequest(file, args, options, launcher.spawn !== runToEnd));
}

function runToEnd(request: ReturnType<typeof toRequest>): Outcome {
  const { slots, ipc } = planStdio(request.stdio);
  if (ipc >= 0) throw ERR_IPC_SYNC_FORK();
  const encoding = request.encoding && request.encoding !== 'buffer' ? (request.encoding as BufferEncoding) : undefined;
  const input = inputOf(request, encoding);
  if (input) slots[0] = native.Slot.Pipe;
  checkMaxBuffer(request);
  const maxBuffer = 'maxBuffer' in request ? (request.maxBuffer ?? 0) : MAX_BUFFER;

  const [errno, pid, status, signal, collected] = native.run(
    toCommand(request, slots),
    input,
    request.timeout ?? 0,
    Math.min(Math.ceil(maxBuffer), Number.MAX_SAFE_INTEGER),
    killSignalOf(request),
  );
  const output = collected.map((bytes): Output => {
    if (!bytes) return null;
    return encoding ? new FastBuffer(bytes).toString(encoding) : new FastBuffer(bytes);
  });
  return {
    ...(errno < 0 && { error: spawnError(errno, 'spawnSync', request.file, request.args) }),
    status: pid === 0 || signal !== 0 ? null : status,
    signal: signal === 0 ? null : (signalName(signal) ?? `${signal}`),
    output: pid === 0 ? null : output,
    pid,
    stdout: output[1],
    stderr: output[2],
  };
}

function runOrThrow(file: unknown, args: unknown[], options: Options, shown: unknown): Output | undefined {
  const outcome = spawnSync(file, args, options);
  const { error, status, stdout, stderr } = outcome;
  if (!options.stdio && stderr?.length) process.stderr.write(stderr);
  if (!error && status === 0) return stdout;
  const detail = stderr?.length ? `\n${stderr}` : '';
  throw Object.assign(error ?? new Error(`Command failed: ${[shown, ...args].join(' ')}${detail}`), outcome);
}

export function execFileSync(file: unknown, ...rest: unknown[]): Output | undefined {
  const { args, options: given } = parseExecArguments(rest);
  const options = ownOptions(given);
  return runOrThrow(file, args, options, options.argv0 || file);
}

export function execSync(command: unknown, options?: unknown): Output | undefined {
  return runOrThrow(command, [], shellOptions(command, options), command);
}
