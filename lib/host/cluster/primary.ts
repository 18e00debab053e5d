// The primary: starts workers, follows their lives, and opens sockets for them.

import { checkInteger, checkOneOf } from '../../core/errors/validate';
import { nextTick } from '../../core/loop/ticks';
import { fork } from '../../io/child-process/spawn';
import type { BindRequest } from '../../io/net/bind';
import { cluster, SCHED_NONE, SCHED_RR } from './cluster';
import { SocketUser } from './dealer';
import { onPost, post, type ToPrimary } from './messages';
import { joinSocket, type SharedSocket } from './shared-socket';
import { type Controls, kControls, Worker, type WorkerProcess } from './worker';

export interface Settings {
  exec?: string;
  args?: string[];
  execArgv?: string[];
  cwd?: string;
  serialization?: string;
  silent?: boolean;
  stdio?: unknown;
  inspectPort?: number | (() => number);
  uid?: number;
  gid?: number;
}

type Child = WorkerProcess & Pick<Controls, 'kill'>;

let lastWorkerId = 0;
/** Fixed by the first setup. */
let policy: number | undefined;

export function setup(given?: Settings): void {
  if (policy === undefined) {
    checkOneOf(cluster.schedulingPolicy, 'cluster.schedulingPolicy', [SCHED_NONE, SCHED_RR]);
    policy = cluster.schedulingPolicy;
  }
  const defaults = { args: process.argv.slice(2), exec: process.argv[1], execArgv: process.execArgv, silent: false };
  const settings = { ...defaults, ...cluster.settings, ...given };
  cluster.settings = settings;
  nextTick(() => cluster.emit('setup', settings));
}

let portsGiven = 0;

/** Each worker that inherits a debugger's flag needs a port of its own. */
function withDebugPort(execArgv: string[] = []): string[] {
  const flags = `${execArgv.join(' ')} ${process.env.NODE_OPTIONS}`;
  if (!/--(inspect(-brk|-wait|-port)?|debug-port)(?![\w-])/.test(flags)) return execArgv;
  const { inspectPort } = cluster.settings;
  const next = process.debugPort + ++portsGiven;
  const port =
    typeof inspectPort === 'function' ? inspectPort() : (inspectPort ?? (next > 65535 ? next - 65536 + 1024 : next));
  checkInteger(port, 'cluster.settings.inspectPort', 0, 65535);
  return [...execArgv, `--inspect-port=${port}`];
}

export function forkWorker(env?: object): Worker {
  setup();
  const id = ++lastWorkerId;
  const { exec, args, execArgv, cwd, serialization, silent, stdio, uid, gid } = cluster.settings;
  const options = { execArgv: withDebugPort(execArgv), cwd, serialization, silent, stdio, uid, gid };
  const child = fork(exec, args, { ...options, env: { ...process.env, ...env, NODE_UNIQUE_ID: `${id}` } });
  const { worker } = new Supervision(id, child as unknown as Child);
  cluster.workers[id] = worker;
  nextTick(() => cluster.emit('fork', worker));
  return worker;
}

export function disconnectAll(callback?: () => void): void {
  const connected = Object.values(cluster.workers).filter((worker) => worker.isConnected());
  for (const worker of connected) worker.disconnect();
  if (typeof callback !== 'function') return;
  let remaining = connected.length;
  if (remaining === 0) nextTick(callback);
  for (const worker of connected) worker.once('disconnect', () => --remaining === 0 && nextTick(callback));
}

/** The primary's side of one worker. */
class Supervision implements Controls {
  readonly worker: Worker;
  readonly #child: Child;
  readonly #sockets = new Map<number, { socket: SharedSocket; user: SocketUser }>();

  constructor(id: number, child: Child) {
    const worker = new Worker({ id, process: child });
    worker[kControls] = this;
    this.worker = worker;
    this.#child = child;
    onPost<ToPrimary>(child, (message) => this.#receive(message));
    child.on('message', (message: unknown, handle: unknown) => this.#announce('message', message, handle));
    child.on('disconnect', () => {
      // Every answer has been read by now, so a connection that is still on offer was never touched.
      const users = [...this.#sockets.values()].map(({ user }) => user);
      this.#onEnding('disconnected');
      for (const user of users) user.settle(false);
      this.#announce('disconnect');
    });
    child.on('exit', (code: number | null, signal: string | null) => {
      this.#onEnding('dead');
      this.#announce('exit', code, signal);
    });
  }

  disconnect(): void {
    this.worker.exitedAfterDisconnect = true;
    post(this.#child, { act: 'disconnect' });
    this.#leaveSockets();
    delete cluster.workers[this.worker.id];
  }

  kill(signal?: string | number): void {
    this.#child.kill(signal || 'SIGTERM');
  }

  #announce(name: string, ...args: unknown[]): void {
    this.worker.emit(name, ...args);
    cluster.emit(name, this.worker, ...args);
  }

  #onEnding(state: string): void {
    const { worker } = this;
    worker.state = state;
    worker.exitedAfterDisconnect ??= false;
    this.#leaveSockets();
    if (worker.isDead() && !worker.isConnected()) delete cluster.workers[worker.id];
  }

  #leaveSockets(): void {
    for (const { socket, user } of this.#sockets.values()) socket.leave(user);
  }

  #receive(message: ToPrimary): void {
    switch (message.act) {
      case 'online':
        this.worker.state = 'online';
        this.#announce('online');
        break;
      case 'leaving':
        this.worker.exitedAfterDisconnect = true;
        this.#leaveSockets();
        break;
      case 'open':
        if (this.worker.exitedAfterDisconnect === undefined) this.#open(message.id, message.request);
        break;
      case 'listening': {
        const { addressType, address, port, fd } = message.address;
        this.worker.state = 'listening';
        this.#announce('listening', { addressType, address, port, fd });
        break;
      }
      case 'close': {
        const held = this.#sockets.get(message.id);
        this.#sockets.delete(message.id);
        held?.socket.leave(held.user);
        // The worker refuses whatever reaches it after this.
        held?.user.settle(false);
        break;
      }
      case 'answer':
        this.#sockets.get(message.id)?.user.settle(message.taken);
        break;
    }
  }

  #open(id: number, request: BindRequest): void {
    const isDealt = policy === SCHED_RR && !request.datagram;
    const user = new SocketUser(this.#child, id);
    const socket = joinSocket(user, request, isDealt);
    if (typeof socket === 'number') {
      post(this.#child, { act: 'opened', id, status: socket, isDealt });
      return;
    }
    this.#sockets.set(id, { socket, user });
    post(this.#child, { act: 'opened', id, status: 0, isDealt, secret: [...socket.secret] }, socket);
    socket.dealer?.add(user);
  }
}
