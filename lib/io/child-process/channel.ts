// One end of an IPC channel. It gives its owner, a ChildProcess or `process`, the methods and events for it.
// A message whose `cmd` starts with "NODE_" is the runtime's own, and is emitted as 'internalMessage'.

import { FastBuffer } from '../../core/buffer/buffer';
import { ERR_INVALID_ARG_TYPE, ERR_MISSING_ARGS } from '../../core/errors/common';
import { errnoError } from '../../core/errors/system';
import { checkObject } from '../../core/errors/validate';
import { EventEmitter } from '../../core/events/emitter';
import { lazy } from '../../core/library/lazy';
import { inCurrentContext } from '../../core/loop/context';
import { nextTick } from '../../core/loop/ticks';
import { closeOwned, setOwner } from '../../core/process/handles';
import { type ResourceId, setReferenced } from '../../native/resource';
import { close as closeDescriptor } from '../../native/socket';
import * as stream from '../../native/stream';
import { StreamEvent } from '../../native/stream';
import { ERR_IPC_CHANNEL_CLOSED, ERR_IPC_DISCONNECTED, ERR_IPC_INVALID_MESSAGE } from './errors';
import { type Framing, makeFraming } from './framing';
import type { HandleLabel, OutgoingHandle } from './handles';

const handles = lazy(() => require(import('./handles')));

type Owner = InstanceType<typeof EventEmitter> & { connected?: boolean; channel?: unknown; disconnect?(): void };
type Done = (error: Error | null) => void;

interface Outgoing {
  message: unknown;
  handle: OutgoingHandle | undefined;
  done: Done | undefined;
  swallowErrors: boolean;
}

interface Envelope extends HandleLabel {
  cmd: string;
  msg: unknown;
  /** Asks for a SOCKET_ENDED with this number, since a server counts the socket until then. */
  loan?: number;
}

const HANDLE = 'NODE_HANDLE';
const HANDLE_TAKEN = 'NODE_HANDLE_ACK';
const HANDLE_LOST = 'NODE_HANDLE_NACK';
const SOCKET_ENDED = 'NODE_SOCKET_ENDED';
const SENDABLE_TYPES = ['string', 'object', 'number', 'boolean'];
/** Past this many unsent bytes, send() returns false. */
const HIGH_WATER_MARK = 128 * 1024;

function commandOf(message: unknown): string | undefined {
  const command = (message as { cmd?: unknown } | null)?.cmd;
  return typeof command === 'string' && command.startsWith('NODE_') ? command : undefined;
}

/** Active handles are told apart by the names of their classes. */
class Pipe extends EventEmitter {}

export class IpcChannel {
  readonly #owner: Owner;
  readonly #id: ResourceId;
  readonly #framing: Framing;
  readonly #onClose: () => void;
  #isOpen = true;
  /** What `channel.ref()` or `unref()` asked for, which overrides #users. */
  #referenced: boolean | undefined;
  /** How many listeners and callers of `refCounted()` wait for the channel. Undefined until any are counted. */
  #users: number | undefined;

  #unsent: Outgoing[] = [];
  /** What waits for the other end to answer a handle. Undefined if none is on its way. */
  #behindHandle: Outgoing[] | undefined;
  #loans = new Map<number, () => void>();
  #lastLoan = 0;

  #descriptors: number[] = [];
  /** Messages wait for the first listener, which an ES module may add late. */
  #unheard: [message: unknown, handle: unknown][] = [];

  constructor(owner: Owner, fd: number, serialization: string, onClose: () => void) {
    this.#owner = owner;
    this.#id = stream.open(fd);
    this.#framing = makeFraming(serialization);
    this.#onClose = onClose;
    stream.listen(this.#id, (event, value) => this.#onEvent(event, value));
    stream.receiveDescriptors(this.#id, true);
    stream.setReading(this.#id, true);

    const reference = (referenced: boolean) => {
      this.#referenced = referenced;
      this.#updateReference();
    };
    const channel = Object.assign(new Pipe(), {
      fd,
      ref: () => reference(true),
      unref: () => reference(false),
      // Undocumented. execa holds the channel with these while it waits for a message.
      refCounted: () => this.countUsers(1),
      unrefCounted: () => this.countUsers(-1),
    });
    setOwner(this.#id, channel);
    Object.assign(owner, {
      connected: true,
      channel,
      send: (message: unknown, ...rest: unknown[]) => this.#send(message, rest),
      disconnect: () => this.#disconnect(),
    });
    owner.on('newListener', (name: unknown) => {
      if (name !== 'message') return;
      for (const [message, handle] of this.#unheard.splice(0)) nextTick(this.#emitMessage, message, handle);
    });
  }

  /** From now on the channel keeps the process running only while it has users, unless the program says otherwise. */
  countUsers(change: number): void {
    this.#users = (this.#users ?? 0) + change;
    this.#updateReference();
  }

  #updateReference(): void {
    const isWanted = this.#referenced ?? (this.#users === undefined || this.#users > 0);
    if (this.#isOpen) setReferenced(this.#id, this.#behindHandle !== undefined || isWanted);
  }

  #send(message: unknown, rest: unknown[]): boolean {
    const position = rest.findIndex((each) => typeof each === 'function');
    const done = position < 0 ? undefined : inCurrentContext(rest[position] as Done);
    const [handle, options] = position < 0 ? rest : rest.slice(0, position);
    if (options !== undefined) checkObject(options, 'options');
    const { keepOpen = false, swallowErrors = false } = (options ?? {}) as Record<string, boolean | undefined>;
    const outgoing: Outgoing = { message, handle: undefined, done, swallowErrors };
    if (!this.#owner.connected) {
      this.#report(outgoing, ERR_IPC_CHANNEL_CLOSED());
      return false;
    }
    if (message === undefined) throw ERR_MISSING_ARGS('message');
    if (!SENDABLE_TYPES.includes(typeof message)) throw ERR_INVALID_ARG_TYPE('message', SENDABLE_TYPES, message);
    if (handle) outgoing.handle = handles().prepareHandle(handle, keepOpen);
    return this.#submit(outgoing);
  }

  #submit(outgoing: Outgoing): boolean {
    if (this.#behindHandle) return this.#behindHandle.push(outgoing) === 1;
    const { message, handle } = outgoing;
    const fd = handle?.descriptor();
    if (!handle || fd === undefined) return this.#write(this.#framing.encode(message), outgoing);

    const loan = handle.giveUp && ++this.#lastLoan;
    const frame = this.#framing.encode({ cmd: HANDLE, ...handle.label, msg: message, loan } satisfies Envelope);
    stream.attachDescriptor(this.#id, fd);
    const release = handle.giveUp?.();
    if (release) this.#loans.set(this.#lastLoan, release);
    this.#behindHandle = [];
    this.#updateReference();
    return this.#write(frame, outgoing);
  }

  #write(frame: string | Uint8Array, outgoing: Outgoing): boolean {
    const status = stream.write(this.#id, frame, false, true);
    if (status > 0) this.#unsent.push(outgoing);
    else this.#report(outgoing, status < 0 ? errnoError(status, 'write') : null);
    return status >= 0 && status < HIGH_WATER_MARK;
  }

  #report({ done, swallowErrors }: Outgoing, error: Error | null): void {
    if (done) nextTick(done, error);
    else if (error && !swallowErrors) nextTick(() => this.#owner.emit('error', error));
  }

  #notify(message: object): void {
    if (!this.#isOpen) return;
    this.#write(this.#framing.encode(message), { message, handle: undefined, done: undefined, swallowErrors: true });
  }

  #onEvent(event: StreamEvent, value: ArrayBuffer | number): void {
    if (event === StreamEvent.Data) {
      this.#onData(new FastBuffer(value as ArrayBuffer));
    } else if (event === StreamEvent.Descriptor) {
      this.#descriptors.push(value as number);
    } else if (event === StreamEvent.Drain) {
      const error = value === 0 ? null : errnoError(value as number, 'write');
      for (const outgoing of this.#unsent.splice(0)) this.#report(outgoing, error);
      this.#closeIfFinished();
    } else {
      // Through the owner, where a program may have wrapped it.
      if (this.#owner.connected) this.#owner.disconnect?.();
      this.#close();
    }
  }

  #onData(bytes: Buffer): void {
    const messages: unknown[] = [];
    let failure: Error | undefined;
    try {
      this.#framing.decode(bytes, messages);
    } catch (cause) {
      failure = Object.assign(ERR_IPC_INVALID_MESSAGE(), { cause });
    }
    for (const message of messages) this.#receive(message);
    if (failure === undefined) return;
    nextTick(() => this.#owner.emit('error', failure));
    // Where the next message starts is no longer known.
    this.#close();
  }

  #receive(message: unknown): void {
    switch (commandOf(message)) {
      case HANDLE:
        this.#receiveHandle(message as Envelope);
        break;
      case HANDLE_LOST:
        process.emitWarning('Handle did not reach the receiving process correctly', 'SentHandleNotReceivedWarning');
        this.#endLoan(this.#lastLoan);
        this.#sendWaiting();
        break;
      case HANDLE_TAKEN:
        this.#sendWaiting();
        break;
      case SOCKET_ENDED:
        this.#endLoan((message as { loan: number }).loan);
        break;
      default:
        // A tick each, so that a listener which throws does not lose the messages after it.
        nextTick(this.#emitMessage, message, undefined);
    }
  }

  #receiveHandle(envelope: Envelope): void {
    // The kernel drops a descriptor that this process has no room for.
    const fd = this.#descriptors.shift();
    this.#notify({ cmd: fd === undefined ? HANDLE_LOST : HANDLE_TAKEN });
    const handle = fd === undefined ? undefined : handles().adoptHandle(envelope, fd);
    const { loan } = envelope;
    if (loan) (handle as Owner | undefined)?.once('close', () => this.#notify({ cmd: SOCKET_ENDED, loan }));
    nextTick(this.#emitMessage, envelope.msg, handle);
  }

  readonly #emitMessage = (message: unknown, handle: unknown): void => {
    if (commandOf(message)) this.#owner.emit('internalMessage', message, handle);
    else if (this.#owner.listenerCount('message') === 0) this.#unheard.push([message, handle]);
    else this.#owner.emit('message', message, handle);
  };

  #sendWaiting(): void {
    const waiting = this.#behindHandle ?? [];
    this.#behindHandle = undefined;
    this.#updateReference();
    for (const outgoing of waiting) this.#submit(outgoing);
    this.#closeIfFinished();
  }

  #endLoan(loan: number): void {
    this.#loans.get(loan)?.();
    this.#loans.delete(loan);
  }

  #disconnect(): void {
    if (!this.#owner.connected) {
      this.#owner.emit('error', ERR_IPC_DISCONNECTED());
      return;
    }
    this.#owner.connected = false;
    this.#closeIfFinished();
  }

  // What was sent before disconnect() is still delivered.
  #closeIfFinished(): void {
    if (!this.#owner.connected && !this.#behindHandle && this.#unsent.length === 0) this.#close();
  }

  #close(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    closeOwned(this.#id);
    for (const fd of this.#descriptors.splice(0)) closeDescriptor(fd);
    for (const outgoing of [...this.#unsent.splice(0), ...(this.#behindHandle ?? [])]) {
      outgoing.handle?.giveUp?.()?.();
      this.#report({ ...outgoing, swallowErrors: true }, ERR_IPC_CHANNEL_CLOSED());
    }
    this.#behindHandle = undefined;
    for (const loan of this.#loans.keys()) this.#endLoan(loan);
    this.#owner.connected = false;
    this.#owner.channel = null;
    nextTick(() => this.#owner.emit('disconnect'));
    nextTick(this.#onClose);
  }
}
