// A worker, as its parent sees it.

import { allowProxies } from '../../core/classes/proxied';
import { channel } from '../../core/diagnostics/channel';
import { EventEmitter } from '../../core/events/emitter';
import { lazy } from '../../core/library/lazy';
import { execution, newScope, runInScope, type Scope } from '../../core/loop/execution';
import { nextTick } from '../../core/loop/ticks';
import { toTransfers } from '../../core/messaging/clone';
import { Endpoint, NOTHING } from '../../core/messaging/endpoint';
import { deliveryOf, type MessagePort, openPort } from '../../core/messaging/port';
import { processEvents } from '../../core/process/emitter';
import { thread } from '../../core/process/thread';
import { newPair } from '../../native/port';
import { close, type ResourceId, setReferenced } from '../../native/resource';
import * as native from '../../native/worker';
import type { Readable } from '../../streams/node/readable';
import type { Writable } from '../../streams/node/writable';
import { self } from '../process/self';
import { addressOf, listenAt } from './direct';
import { kWebStyle, toEntry, toNativeOptions, type WorkerOptions } from './options';
import type { Probe } from './probe';
import type { Greeting, Notice } from './protocol';
import { StdioLink } from './stdio';

const probes = lazy(() => require(import('./probe')));
const thrown = lazy(() => require(import('./thrown')));

const creations = channel('worker_threads');
// A worker's address is opened for it. The main thread needs one once there is someone to write to it.
const openMainAddress = lazy(() => listenAt(addressOf(thread.id)));

interface Utilization {
  idle: number;
  active: number;
}

/** The port on which the worker's own messages arrive. */
export let portOf: (worker: Worker) => MessagePort;

export class Worker extends EventEmitter {
  /** 0 once it has exited. */
  #id: ResourceId = 0;
  readonly #threadId: number;
  readonly #settings: native.Options;
  readonly #port: MessagePort;
  readonly #control: Endpoint;
  readonly #stdio: StdioLink;
  readonly #stdin: Writable | null;
  /** By stream: whether its output has yet to be piped to the parent's own. */
  readonly #needsPipe: boolean[];
  #isReferenced: boolean | undefined = true;
  #probe: Probe | undefined;
  #scope: Scope | undefined;

  readonly performance = {
    eventLoopUtilization: (first?: Utilization, second?: Utilization) => {
      const times = this.#id === 0 ? undefined : native.loopTimes(this.#id);
      if (!times) return { idle: 0, active: 0, utilization: 0 };
      const [end, start] = first && second ? [first, second] : [{ idle: times[0], active: times[1] }, first];
      const idle = end.idle - (start?.idle ?? 0);
      const active = end.active - (start?.active ?? 0);
      return { idle, active, utilization: active / (idle + active) || 0 };
    },
  };

  static {
    portOf = (worker) => worker.#port;
  }

  constructor(filename: unknown, options: WorkerOptions = {}) {
    super();
    const entry = toEntry(filename, options);
    this.#settings = toNativeOptions(entry, options);
    const transfers = toTransfers([...(options.transferList ?? [])]);
    if (thread.isMain) openMainAddress();
    this.#threadId = native.nextThreadId();
    const [port, parent] = newPair();
    const [link, control] = newPair();
    const greeting: Greeting = {
      id: this.#threadId,
      name: this.#settings.name,
      entry,
      isWebStyle: options[kWebStyle] === true,
      limits: this.#settings.limits,
      hasStdin: Boolean(options.stdin),
      trackDescriptors: Boolean(options.trackUnmanagedFds ?? true),
      workerData: options.workerData,
      environmentData: self.environmentData,
      ends: { parent, control, direct: addressOf(this.#threadId) },
    };
    this.#id = native.start(this.#settings, greeting, transfers, (status, error) => {
      const onExit = () => this.#onExit(status, error);
      if (this.#scope) runInScope(this.#scope, onExit, this, []);
      else onExit();
    });
    this.#announce();
    this.#port = openPort(port);
    this.#control = Endpoint.listening<Notice>(link, (notice) => this.#onNotice(notice));
    this.#stdio = new StdioLink(this.#control, false);
    this.#stdin = options.stdin ? this.#stdio.writable(0) : null;
    this.#needsPipe = [false, !options.stdout, !options.stderr];
    this.#relayMessages();
    nextTick(() => processEvents.emit('worker', this));
    if (creations.hasSubscribers) creations.publish({ worker: this });
  }

  #announce(): void {
    if (execution.observer === undefined) return;
    this.#scope = newScope({ hasRef: () => this.#isReferenced });
    execution.observer.created(this.#scope, 'WORKER', false);
  }

  // Messages wait until someone listens for them.
  #relayMessages(): void {
    const relay = (value: unknown) => this.emit('message', value);
    this.#port.on('messageerror', (error: unknown) => this.emit('messageerror', error));
    this.on('newListener', (name: unknown) => name === 'message' && this.#port.on('message', relay));
    this.on('removeListener', (name: unknown) => {
      if (name === 'message' && this.listenerCount('message') === 0) this.#port.off('message', relay);
    });
  }

  #onNotice(notice: Notice): void {
    if (notice.kind === 'online') this.emit('online');
    else if (notice.kind === 'error') {
      this.#deliverMessages();
      this.emit('error', thrown().unpackThrown(notice.thrown));
    } else {
      if (notice.kind === 'data' && this.#needsPipe[notice.stream]) this.#pipeOutput(notice.stream as 1 | 2);
      this.#stdio.receive(notice);
    }
  }

  // Not pipe(), which would leave four listeners on the parent's stream for each worker.
  #pipeOutput(stream: 1 | 2): void {
    this.#needsPipe[stream] = false;
    const source = this.#stdio.readable(stream);
    const destination = stream === 1 ? process.stdout : process.stderr;
    source.on('data', (chunk: Uint8Array) => {
      if (!destination.write(chunk, () => source.resume())) source.pause();
    });
  }

  #deliverMessages(): void {
    const delivery = deliveryOf(this.#port);
    if (this.#port.listenerCount('message') > 0) while (delivery.deliverOne());
  }

  // A listener that throws must not keep the later steps from happening, so each has its own tick.
  #onExit(status: number, error: Error | undefined): void {
    const step = () => {
      const notice = this.#control.take();
      nextTick(notice === NOTHING ? () => this.#finish(status, error) : step);
      if (notice !== NOTHING) this.#onNotice(notice as Notice);
    };
    step();
  }

  #finish(status: number, error: Error | undefined): void {
    this.#deliverMessages();
    this.#probe?.end();
    close(this.#id);
    this.#id = 0;
    this.#control.finish();
    deliveryOf(this.#port).endpoint.finish();
    this.#stdio.finish();
    try {
      if (error) this.emit('error', error);
    } finally {
      this.#emitExit(status);
    }
  }

  #emitExit(status: number): void {
    nextTick(() => {
      this.#isReferenced = undefined;
      if (this.#scope) execution.observer?.destroyed(this.#scope);
    });
    this.emit('exit', status);
    this.removeAllListeners();
  }

  postMessage(...args: [value: unknown, transferList?: unknown]): void {
    if (this.#id !== 0) this.#port.postMessage(...args);
  }

  terminate(): Promise<number | undefined> {
    if (this.#id === 0) return Promise.resolve(undefined);
    this.ref();
    native.terminate(this.#id);
    return new Promise((resolve) => this.once('exit', resolve));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.terminate();
  }

  ref(): void {
    this.#setReferenced(true);
  }

  unref(): void {
    this.#setReferenced(false);
  }

  #setReferenced(referenced: boolean): void {
    if (this.#id === 0) return;
    this.#isReferenced = referenced;
    setReferenced(this.#id, referenced);
    deliveryOf(this.#port).endpoint.setReferenced(referenced);
  }

  get threadId(): number {
    return this.#id === 0 ? -1 : this.#threadId;
  }

  get threadName(): string | null {
    return this.#id === 0 ? null : this.#settings.name;
  }

  get resourceLimits(): Partial<native.Limits> {
    return this.#id === 0 ? {} : { ...this.#settings.limits };
  }

  get stdin(): Writable | null {
    return this.#stdin;
  }

  get stdout(): Readable {
    return this.#stdio.readable(1);
  }

  get stderr(): Readable {
    return this.#stdio.readable(2);
  }

  #probed(): Probe {
    this.#probe ??= new (probes().Probe)(this.#id);
    return this.#probe;
  }

  getHeapSnapshot(options?: unknown): Promise<object> {
    return this.#probed().heapSnapshot(options);
  }

  getHeapStatistics(): Promise<object> {
    return this.#probed().heapStatistics();
  }

  cpuUsage(previous?: unknown): Promise<NodeJS.CpuUsage> {
    return this.#probed().cpuUsage(previous);
  }

  startCpuProfile(options?: unknown): Promise<object> {
    return this.#probed().cpuProfile(options);
  }

  startHeapProfile(options?: unknown): Promise<object> {
    return this.#probed().heapProfile(options);
  }
}
allowProxies(Worker);
