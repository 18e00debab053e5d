// What the two ends of HTTP/1 share: a native reader, fed by the socket, that yields incoming messages.

import * as native from '../../native/http';
import { HeadFlag, ReaderEvent } from '../../native/http';
import { close, type ResourceId } from '../../native/resource';
import { FastBuffer } from '../buffer/buffer';
import { kTouch } from '../net/symbols';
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

interface SocketListeners {
  data(chunk: Uint8Array): void;
  end(): void;
  error(error: Error): void;
  close(): void;
  newListener(name: string): void;
}

export abstract class Connection extends Wire {
  /** 0 once HTTP is over on this connection. */
  protected reader: ResourceId = 0;
  /** The message whose body is arriving. */
  protected receiving: IncomingMessage | undefined = undefined;
  private listeners: SocketListeners | undefined = undefined;
  private attached = false;
  private pauses = 0;

  protected abstract onHead(flags: number, text: string, fields: string): void;
  protected abstract onError(error: Error, isParseError: boolean): void;
  protected abstract onSocketEnd(): void;
  protected abstract onSocketClose(): void;

  protected startReader(isRequest: boolean, bodiless: boolean, settings: Settings): void {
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

  protected stopReader(): void {
    close(this.reader);
    this.reader = 0;
    this.attached = false;
    if (this.listeners !== undefined) {
      this.socket.removeListener('data', this.listeners.data);
      this.socket.removeListener('newListener', this.listeners.newListener);
    }
  }

  protected listenTo(socket: Transport): void {
    this.listeners = {
      error: (error: Error) => this.onError(error, false),
      end: () => this.onSocketEnd(),
      close: () => {
        this.abandonWrites();
        this.onSocketClose();
      },
      data: (chunk: Uint8Array) => {
        this.attachIfAlone(socket);
        if (this.reader !== 0) native.feed(this.reader, chunk);
      },
      // A script that wants the raw bytes too gets them, and HTTP then reads them from the socket.
      newListener: (name: string) => {
        if (!this.attached || (name !== 'data' && name !== 'readable')) return;
        this.attached = false;
        native.detach(this.reader);
        if (this.pauses !== 0) socket.pause();
      },
    };
    const { error, end, close, data, newListener } = this.listeners;
    socket.on('error', error).on('end', end).on('close', close);
    if (this.reader === 0) return;
    socket.on('data', data).on('newListener', newListener);
    this.attachIfAlone(socket);
  }

  /** Leaves the socket to whoever has it next. */
  protected stopListening(): void {
    this.stopReader();
    if (this.listeners === undefined) return;
    const { error, end, close } = this.listeners;
    this.socket.removeListener('error', error).removeListener('end', end).removeListener('close', close);
    this.listeners = undefined;
  }

  /** Ends HTTP here, and returns the bytes that came after the head. */
  protected releaseForUpgrade(): Buffer {
    const { socket } = this;
    const unread = new FastBuffer(native.takeUnread(this.reader));
    this.stopListening();
    socket._httpMessage = null;
    Object.assign(socket, { readableFlowing: null });
    return unread;
  }

  private attach(stream: ResourceId): void {
    native.attach(this.reader, stream);
    this.attached = true;
  }

  private attachIfAlone(socket: Transport): void {
    const stream = this.attached || this.reader === 0 ? 0 : nativeStreamOf(socket);
    const isAlone =
      stream !== 0 && socket.listenerCount('data') === 1 && socket.readableFlowing && socket.readableLength === 0;
    if (isAlone) this.attach(stream);
  }

  setPaused(reason: Pause, paused: boolean): void {
    const wasPaused = this.pauses !== 0;
    this.pauses = paused ? this.pauses | reason : this.pauses & ~reason;
    if (wasPaused === (this.pauses !== 0) || this.reader === 0) return;
    if (!this.attached) this.socket[paused ? 'pause' : 'resume']();
    native.setPaused(this.reader, paused);
  }

  /** The script wants more of `message`. */
  readMore(message: IncomingMessage): void {
    if (message === this.receiving) this.setPaused(Pause.Body, false);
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
    this.setPaused(Pause.Body, false);
  }

  private onReaderEvent(
    event: ReaderEvent,
    number: number,
    first: string | ArrayBuffer,
    second: string,
    packet: ArrayBuffer,
  ): void {
    this.madeSocket?.[kTouch]?.();
    if (event === ReaderEvent.Head) {
      this.onHead(number, first as string, second);
      return;
    }
    if (event === ReaderEvent.Fault) {
      const details = { bytesParsed: number, code: first, reason: second, rawPacket: new FastBuffer(packet) };
      this.onError(Object.assign(new Error(`Parse Error: ${second}`), details), true);
      return;
    }
    const message = this.receiving;
    if (message === undefined) return;
    if (event === ReaderEvent.End) {
      if (first !== '') rareOf(message).packedTrailers = first as string;
      this.endMessage(message);
      return;
    }
    const wantsMore = message._dumped || message.push(new FastBuffer(first as ArrayBuffer));
    if (number === 1) this.endMessage(message);
    else if (!wantsMore) this.setPaused(Pause.Body, true);
  }
}
