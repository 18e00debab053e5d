// ChildProcess.

import { callableClass } from '../../core/classes/callable';
import { channel, tracingChannel } from '../../core/diagnostics/channel';
import { errnoError, errorName } from '../../core/errors/system';
import { checkArray, checkObject, checkOneOf, checkString } from '../../core/errors/validate';
import { EventEmitter } from '../../core/events/emitter';
import { lazy } from '../../core/library/lazy';
import { afterImmediates } from '../../core/loop/immediates';
import { nextTick } from '../../core/loop/ticks';
import { closeOwned, setOwner } from '../../core/process/handles';
import * as native from '../../native/child';
import { type ResourceId, setReferenced } from '../../native/resource';
import { close as closeDescriptor } from '../../native/socket';
import { open } from '../../native/stream';
import { Socket } from '../net/socket';
import { StreamHandle } from '../net/stream-handle';
import { kStopReading } from '../net/symbols';
import { signalName, signalNumber } from '../os/signals';
import { type SpawnRequest, toEnvPairs } from './command';
import { spawnError } from './errors';
import { planStdio, type StdioPlan, toCommand } from './stdio';

const ipc = lazy(() => require(import('./channel')));
const created = channel('child_process');
const trace = tracingChannel('child_process.spawn');

// The failures that a correct program can meet. They are 'error' events, and the rest are thrown.
const EXPECTED_FAILURES = new Set(['EACCES', 'EAGAIN', 'EMFILE', 'ENFILE', 'ENOENT']);

const kId = Symbol('id');
const kAwaited = Symbol('awaited');

// Streams that another child reads from.
const lent = new WeakSet<Socket>();

class ChildProcessMembers extends EventEmitter {
  declare connected: boolean;
  declare signalCode: string | null;
  declare exitCode: number | null;
  declare killed: boolean;
  declare spawnfile: string | null;
  declare spawnargs: string[];
  declare pid: number | undefined;
  declare stdin: Socket | null;
  declare stdout: Socket | null;
  declare stderr: Socket | null;
  declare stdio: (Socket | null)[] | undefined;
  /** 0 unless it is running. */
  declare [kId]: ResourceId;
  /** How many things must end before 'close': the process, its output streams and its channel. */
  declare [kAwaited]: number;

  spawn(request: SpawnRequest): number {
    checkObject(request, 'options');
    const plan = planStdio(request.stdio);
    checkOneOf(request.serialization, 'options.serialization', [undefined, 'json', 'advanced']);
    const serialization = request.serialization ?? 'json';
    if (request.envPairs !== undefined) checkArray(request.envPairs, 'options.envPairs');
    checkString(request.file, 'options.file');
    if (request.args !== undefined) checkArray(request.args, 'options.args');

    const command = toCommand(request, plan.slots);
    if (plan.ipc >= 0) {
      command.envPairs = [
        ...(command.envPairs ?? toEnvPairs(process.env)),
        `NODE_CHANNEL_FD=${plan.ipc}`,
        `NODE_CHANNEL_SERIALIZATION_MODE=${serialization}`,
      ];
    }
    this.spawnfile = command.file;
    this.spawnargs = command.args;
    if (trace.hasSubscribers) trace.start.publish({ process: this, options: request });
    // What the child wrote before it ended is ready in the same turn, and comes first.
    const [id, pid, descriptors] = native.spawn(command, (status, signal) =>
      afterImmediates(onEnd, this, status, signal),
    );

    if (id < 0) {
      const error = spawnError(id, 'spawn', command.file, command.args);
      if (trace.hasSubscribers) trace.error.publish({ process: this, error });
      if (!EXPECTED_FAILURES.has(error.code)) {
        for (const fd of descriptors) if (fd >= 0) closeDescriptor(fd);
        throw errnoError(id, 'spawn');
      }
      nextTick(onFailure, this, error);
      if (descriptors.length === 0) return id;
    } else {
      this[kId] = id;
      setOwner(id, this);
      this.pid = pid;
      nextTick(() => this.emit('spawn'));
      if (trace.hasSubscribers) trace.end.publish({ process: this });
    }
    openStreams(this, plan, descriptors);
    if (plan.ipc >= 0) {
      this[kAwaited]++;
      new (ipc().IpcChannel)(this, descriptors[plan.ipc], serialization, () => countDown(this));
    }
    return Math.min(id, 0);
  }

  kill(signal: unknown = 'SIGTERM'): boolean {
    const number = signal === 0 ? 0 : signalNumber(signal);
    if (this[kId] === 0) return false;
    const status = native.kill(this[kId], number);
    if (status === 0) this.killed = true;
    else if (errorName(status) !== 'ESRCH') this.emit('error', errnoError(status, 'kill'));
    return status === 0;
  }

  ref(): void {
    setReferenced(this[kId], true);
  }

  unref(): void {
    setReferenced(this[kId], false);
  }

  [Symbol.dispose](): void {
    if (!this.killed) this.kill();
  }
}

function openStreams(child: ChildProcessMembers, plan: StdioPlan, descriptors: number[]): void {
  child.stdio = descriptors.map((fd, position) => {
    const entry = plan.entries[position];
    if (entry instanceof Socket && entry.readable && !('fd' in entry)) {
      // Or this process would take some of what is meant for the child.
      lent.add(entry);
      entry.pause();
      entry[kStopReading]();
    }
    if (fd < 0 || position === plan.ipc) return null;
    const socket = new Socket({ handle: new StreamHandle(open(fd)), readable: position > 0 });
    if (position > 0) {
      child[kAwaited]++;
      socket.on('close', () => countDown(child));
    }
    return socket;
  });
  [child.stdin, child.stdout, child.stderr] = child.stdio;
}

function countDown(child: ChildProcessMembers): void {
  if (--child[kAwaited] === 0) child.emit('close', child.exitCode, child.signalCode);
}

// 'close' waits for the output to end, so what nobody is reading is let go.
function discardUnread(child: ChildProcessMembers): void {
  for (const stream of child.stdio ?? []) if (stream?.readable && !lent.has(stream)) stream.resume();
}

function finish(child: ChildProcessMembers, event: string, ...args: unknown[]): void {
  child.stdin?.destroy();
  child.emit(event, ...args);
  nextTick(discardUnread, child);
  countDown(child);
}

function onEnd(child: ChildProcessMembers, status: number, signal: number): void {
  closeOwned(child[kId]);
  child[kId] = 0;
  if (signal === 0) child.exitCode = status;
  else child.signalCode = signalName(signal) ?? `${signal}`;
  finish(child, 'exit', child.exitCode, child.signalCode);
}

function onFailure(child: ChildProcessMembers, error: { errno: number }): void {
  child.exitCode = error.errno;
  finish(child, 'error', error);
}

export type ChildProcess = ChildProcessMembers;
export const ChildProcess = callableClass(function ChildProcess(this: ChildProcessMembers) {
  EventEmitter.call(this);
  this.connected = false;
  this.signalCode = null;
  this.exitCode = null;
  this.killed = false;
  this.spawnfile = null;
  this[kId] = 0;
  this[kAwaited] = 1;
  if (created.hasSubscribers) created.publish({ process: this });
}, ChildProcessMembers);
