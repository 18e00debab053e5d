// What the two ends of HTTP/1 share: a native reader, fed by the socket, that yields incoming messages.

import { FastBuffer } from '../../core/buffer/buffer';
import type { AnyFunction } from '../../core/errors/validate';
import { execution, runInScope, type Scope } from '../../core/loop/execution';
import type { RequestMark } from '../../core/process/serving';
import { readsPlainly } from '../../io/net/socket';
import { kTouch } from '../../io/net/symbols';
import * as native from '../../native/http';
import { HeadFlag, ReaderEvent } from '../../native/http';
import { close, type ResourceId } from '../../native/resource';
import { firstFields } from './incoming-fields';
import { completeMessage, type IncomingMessage, rareOf } from './incoming-message';
import { defaultMaxHeaderSize, type ParserSettings, strictnessOf } from './settings';
import { kFields } from './symbols';
import { nativeStreamOf, type Transport, Wire } from './wire';

export const METHODS = native.methods();
const DEFAULT_MAX_HEADERS = 1000;

/** Why a connection is not being read. */
export const enum Pause {
  /** The script has not taken the body so far. */
  Body = 1,
  /** The peer has not taken the responses so far. */
  Responses = 2,
}

type Settings = ParserSettings & { maxHeadersCount?: number | null };

/** The connection that a socket's events go to. Null while it waits for the next, with the listeners in place. */
export const kConnection = Symbol('connection');
type Listened = Transport & { [kConnection]?: Connection | null | undefined };

/** Whether the socket is between two exchanges. An error or data then ends it. */
export function isParked(socket: Listened): boolean {
  return socket[kConnection] === null;
}

/** An idle socket has no request to report to, and whatever it receives is the answer to none. */
export function dropIdleSocket(this: Transport): void {
  this.destroy();
  this.emit('agentRemove');
}

export abstract class Connection extends Wire {
  /** 0 once HTTP is over on this connection. */
  protected reader: ResourceId = 0;
  /** The message whose body is arriving. */
  protected receiving: IncomingMessage | undefined = undefined;
  private readsRequests = false;
  private attached = false;
  private pauses = 0;
  private socketPaused = false;
  private diverted = false;
  /** The async resource of the current exchange, while async hooks are enabled. */
  protected scope: Scope | undefined = undefined;
  /** Of a server's latest request. */
  protected mark: RequestMark | undefined = undefined;

  protected abstract onHead(flags: number, text: string, fields: string): void;
  protected abstract onError(error: Error, isParseError: boolean): void;
  protected abstract onSocketEnd(): void;
  protected abstract onSocketClose(): void;

  /** The async resource for the message whose head has arrived. Only called while hooks are enabled. */
  protected abstract scopeOfNextMessage(): Scope | undefined;

  private static readonly listeners = {
    error(this: Listened, error: Error): void {
      if (this[kConnection]) this[kConnection].onError(error, false);
      else dropIdleSocket.call(this);
    },
    end(this: Listened): void {
      this[kConnection]?.onSocketEnd();
    },
    close(this: Listened): void {
      const connection = this[kConnection];
      connection?.abandonWrites();
      connection?.onSocketClose();
    },

    data(this: Listened, chunk: Uint8Array): void {
      if (this[kConnection]) this[kConnection].feed(chunk);
      else dropIdleSocket.call(this);
    },
    // A script that wants the raw bytes too gets them, and HTTP then reads them from the socket.
    newListener(this: Listened, name: string): void {
      if (name === 'data' || name === 'readable') this[kConnection]?.onRawListener();
    },
    flowChanged(this: Listened): void {
      this[kConnection]?.followSocketFlow();
    },
  };

  protected startReader(isRequest: boolean, bodiless: boolean, settings: Settings): void {
    this.readsRequests = isRequest;
    const maxHeadSize = Math.min(settings.maxHeaderSize || defaultMaxHeaderSize(), 2 ** 32 - 1);
    this.reader = native.createReader(
      isRequest,
      bodiless,
      maxHeadSize,
      strictnessOf(settings),
      this.onReaderEvent.bind(this),
    );
    if (this.bareStream !== 0) this.attach(this.bareStream);
  }

  private closeReader(): void {
    close(this.reader);
    this.reader = 0;
    this.attached = this.socketPaused = false;
    this.setScope(undefined);
  }

  protected stopReader(): void {
    this.closeReader();
    const socket: Listened | undefined = this.madeSocket;
    if (socket?.[kConnection] !== this) return;
    const { data, newListener, flowChanged } = Connection.listeners;
    if (this.diverted) Reflect.deleteProperty(socket, 'push');
    this.diverted = false;
    socket
      .removeListener('data', data)
      .removeListener('newListener', newListener)
      .removeListener('pause', flowChanged)
      .removeListener('resume', flowChanged);
  }

  /** Until HTTP is over, the reader alone gets the socket's bytes, whatever a script asks of the socket. */
  divertSocket(): void {
    const { socket } = this;
    const { push } = socket;
    while (this.reader !== 0 && socket.readableLength > 0) socket.read();
    if (this.reader === 0) return;
    socket.removeListener('data', Connection.listeners.data);
    Object.assign(socket, { readableFlowing: null });
    this.diverted = true;
    socket.push = (chunk: Uint8Array | null) => {
      if (chunk === null) {
        native.finish(this.reader);
        return push.call(socket, null);
      }
      native.feed(this.reader, chunk);
      // An empty chunk ends the read that the stream was waiting for.
      push.call(socket, new FastBuffer(0));
      if (this.pauses === 0) socket.read(0);
      return this.pauses === 0;
    };
  }

  protected setScope(scope: Scope | undefined): void {
    if (this.scope !== undefined && this.scope !== scope) execution.observer?.destroyed(this.scope);
    this.scope = scope;
  }

  protected listenTo(socket: Listened): void {
    const hasListeners = isParked(socket);
    socket[kConnection] = this;
    if (!hasListeners) {
      const { error, end, close, data, newListener, flowChanged } = Connection.listeners;
      socket.on('error', error).on('end', end).on('close', close);
      if (this.reader !== 0)
        socket.on('data', data).on('pause', flowChanged).on('resume', flowChanged).on('newListener', newListener);
    }
    this.attachIfAlone(socket);
  }

  /** Leaves the socket to whoever has it next. */
  protected stopListening(): void {
    this.stopReader();
    const socket: Listened | undefined = this.madeSocket;
    if (socket?.[kConnection] !== this) return;
    socket[kConnection] = undefined;
    const { error, end, close } = Connection.listeners;
    socket.removeListener('error', error).removeListener('end', end).removeListener('close', close);
  }

  /** Leaves the socket to the next exchange, which is spared adding the listeners again. */
  protected park(): void {
    if (!this.attached) {
      this.stopListening();
      return;
    }
    this.closeReader();
    (this.socket as Listened)[kConnection] = null;
  }

  /** Ends HTTP here, and returns the bytes that came after the head. */
  protected releaseForUpgrade(flowing: boolean | null = null): Buffer {
    const { socket } = this;
    const unread = new FastBuffer(native.takeUnread(this.reader));
    this.stopListening();
    socket._httpMessage = null;
    Object.assign(socket, { readableFlowing: flowing });
    return unread;
  }

  private attach(stream: ResourceId): void {
    native.attach(this.reader, stream);
    this.attached = true;
  }

  protected onRawListener(): void {
    if (!this.attached) return;
    if (this.socketPaused) native.setSocketPaused(this.reader, false);
    this.attached = this.socketPaused = false;
    native.detach(this.reader);
    if (this.pauses !== 0) this.socket.pause();
  }

  /** The socket's own flow stops bytes that pass through it. An attached reader has to be told. */
  private followSocketFlow(): void {
    const paused = this.socket.readableFlowing === false;
    if (!this.attached || this.diverted || paused === this.socketPaused) return;
    this.onSocketFlow(paused);
  }

  protected onSocketFlow(paused: boolean): void {
    this.socketPaused = paused;
    native.setSocketPaused(this.reader, paused);
  }

  protected feed(chunk: Uint8Array): void {
    this.attachIfAlone(this.socket);
    if (this.reader !== 0) native.feed(this.reader, chunk);
  }

  private attachIfAlone(socket: Transport): void {
    const stream = this.attached || this.reader === 0 ? 0 : nativeStreamOf(socket);
    const isAlone =
      stream !== 0 && socket.listenerCount('data') === 1 && socket.readableFlowing && socket.readableLength === 0;
    if (isAlone && readsPlainly(socket as never)) this.attach(stream);
  }

  setPaused(reason: Pause, paused: boolean): void {
    const wasPaused = this.pauses !== 0;
    this.pauses = paused ? this.pauses | reason : this.pauses & ~reason;
    if (wasPaused === (this.pauses !== 0) || this.reader === 0) return;
    if (!this.attached && !this.diverted) this.socket[paused ? 'pause' : 'resume']();
    native.setPaused(this.reader, paused);
    if (this.diverted && this.pauses === 0) this.socket.read(0);
  }

  /** The script wants more of `message`. */
  readMore(message: IncomingMessage): void {
    if (message === this.receiving) this.readOn();
  }

  // As in Node, this also ends a pause that a script asked of the socket.
  private readOn(): void {
    this.setPaused(Pause.Body, false);
    if (this.pauses !== 0 || this.reader === 0 || this.diverted || this.madeSocket?.readableFlowing !== false) return;
    this.socket.resume();
    this.followSocketFlow();
  }

  /** Fills in what requests and responses have in common. Returns false if it had to leave fields out. */
  protected describe(message: IncomingMessage, flags: number, fields: string, settings: Settings): boolean {
    const version = flags & HeadFlag.Version;
    message.httpVersionMajor = version >> 4;
    message.httpVersionMinor = version & 0xf;
    message.httpVersion = version === 0x11 ? '1.1' : `${version >> 4}.${version & 0xf}`;
    const limit = settings.maxHeadersCount ?? DEFAULT_MAX_HEADERS;
    message[kFields] = limit > 0 ? firstFields(fields, limit) : fields;
    if (settings.joinDuplicateHeaders) message.joinDuplicateHeaders = true;
    return message[kFields].length === fields.length;
  }

  protected endMessage(message: IncomingMessage): void {
    this.receiving = undefined;
    completeMessage(message);
    this.readOn();
  }

  private onReaderEvent(
    event: ReaderEvent,
    number: number,
    first: string | ArrayBuffer,
    second: string,
    bytes: ArrayBuffer | undefined,
  ): void {
    if (execution.observer !== undefined && event === ReaderEvent.Head) this.setScope(this.scopeOfNextMessage());
    if (this.scope === undefined) this.handleReaderEvent(event, number, first, second, bytes);
    else runInScope(this.scope, this.handleReaderEvent as AnyFunction, this, [event, number, first, second, bytes]);
  }

  private handleReaderEvent(
    event: ReaderEvent,
    number: number,
    first: string | ArrayBuffer,
    second: string,
    bytes: ArrayBuffer | undefined,
  ): void {
    this.madeSocket?.[kTouch]?.();
    if (event === ReaderEvent.Head) {
      try {
        this.onHead(number, first as string, second);
      } finally {
        if (bytes !== undefined && this.reader !== 0) this.onBody(bytes, true);
      }
      return;
    }
    this.mark?.enter();
    if (event === ReaderEvent.Body) {
      this.onBody(first as ArrayBuffer, number === 1);
      return;
    }
    if (event === ReaderEvent.Fault) {
      const details = {
        bytesParsed: number,
        code: first,
        reason: second,
        rawPacket: new FastBuffer(bytes as ArrayBuffer),
      };
      this.onError(
        Object.assign(new Error(first === 'HPE_INVALID_EOF_STATE' ? 'Parse Error' : `Parse Error: ${second}`), details),
        true,
      );
      return;
    }
    const message = this.receiving;
    if (message === undefined) return;
    // A request that its handler has refused with destroy() must not end.
    if (this.readsRequests && message.aborted && this.madeSocket?.destroyed) return;
    if (first !== '') rareOf(message).packedTrailers = first as string;
    this.endMessage(message);
  }

  private onBody(bytes: ArrayBuffer, isLast: boolean): void {
    const message = this.receiving;
    if (message === undefined) return;
    const wantsMore = message._dumped || message.push(new FastBuffer(bytes));
    if (isLast && !this.readsRequests) this.endMessage(message);
    else if (!isLast && !wantsMore) this.setPaused(Pause.Body, true);
  }
}
