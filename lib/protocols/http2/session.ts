// Http2Session: what both sides' sessions share.

import { ERR_OUT_OF_RANGE } from '../../core/errors/common';
import { inspectValue } from '../../core/errors/describe';
import { checkBytes, checkFunction, checkInt32, checkNumber } from '../../core/errors/validate';
import { captureRejectionSymbol, EventEmitter, type Listener } from '../../core/events/emitter';
import { IdleTimer } from '../../io/net/timeout';
import * as native from '../../native/http2';
import type { Socket } from './carrier';
import type { Http2Connection } from './connection';
import { ErrorCode, words } from './constants';
import type { PingCallback, SettingsCallback } from './control';
import { ERR_HTTP2_INVALID_SESSION, ERR_HTTP2_PING_LENGTH, ERR_HTTP2_SESSION_ERROR } from './errors';
import { getPackedSettings, type Settings } from './settings';
import { sessionSocket } from './socket-proxy';
import type { Http2Stream } from './stream';
import { kConnection, kInspect } from './symbols';

const STATE_NAMES =
  words(`effectiveLocalWindowSize effectiveRecvDataLength nextStreamID localWindowSize lastProcStreamID
  remoteWindowSize outboundQueueSize deflateDynamicTableSize inflateDynamicTableSize`);

export abstract class Http2Session extends EventEmitter {
  declare [kConnection]: Http2Connection;
  #socket: Socket | undefined;

  get type(): number {
    return this[kConnection].isServer ? 0 : 1;
  }

  get connecting(): boolean {
    return this[kConnection].connecting;
  }

  get closed(): boolean {
    return this[kConnection].closed;
  }

  get destroyed(): boolean {
    return this[kConnection].destroyed;
  }

  get encrypted(): boolean | undefined {
    return this[kConnection].encrypted;
  }

  get alpnProtocol(): string | false | undefined {
    return this[kConnection].alpnProtocol;
  }

  get goawayCode(): number {
    return this[kConnection].peerGoaway?.code ?? ErrorCode.None;
  }

  get goawayLastStreamID(): number {
    return this[kConnection].peerGoaway?.lastStream ?? 0;
  }

  get pendingSettingsAck(): boolean {
    return this[kConnection].control.unacknowledged.length > 0;
  }

  get localSettings(): Settings {
    return this.connecting || this.destroyed ? {} : this[kConnection].control.local;
  }

  get remoteSettings(): Settings {
    return this.connecting || this.destroyed ? {} : this[kConnection].control.remote;
  }

  get originSet(): string[] | undefined {
    const connection = this[kConnection];
    return connection.encrypted && !this.destroyed ? [...connection.origins()] : undefined;
  }

  get socket(): Socket | undefined {
    if (!this[kConnection].socket) return undefined;
    this.#socket ??= sessionSocket(this);
    return this.#socket;
  }

  get state(): object {
    if (this.connecting || this.destroyed) return {};
    const values = native.sessionState(this[kConnection].link);
    return Object.fromEntries(STATE_NAMES.map((name, index) => [name, values[index]]));
  }

  setNextStreamID(id: number): void {
    const { link } = live(this);
    checkNumber(id, 'id');
    if (!(id > 0 && id < 2 ** 32)) throw ERR_OUT_OF_RANGE('id', '> 0 and <= 4294967295', id);
    native.setNextStream(link, id | 0);
  }

  setLocalWindowSize(windowSize: number): void {
    const connection = live(this);
    checkInt32(windowSize, 'windowSize', 0);
    connection.submitted(native.setWindow(connection.link, windowSize));
  }

  ping(first?: ArrayBufferView | PingCallback, second?: PingCallback): boolean {
    const { control } = live(this);
    const [payload, callback] = typeof first === 'function' ? [undefined, first] : [first || undefined, second];
    if (payload) {
      checkBytes(payload, 'payload');
      if (payload.byteLength !== 8) throw ERR_HTTP2_PING_LENGTH();
    }
    checkFunction(callback, 'callback');
    return control.ping(payload, callback);
  }

  settings(settings?: Settings, callback?: SettingsCallback): void {
    const { control } = live(this);
    const packed = getPackedSettings(settings);
    if (callback) checkFunction(callback, 'callback');
    control.sendSettings(packed, callback);
  }

  goaway(code: number = ErrorCode.None, lastStreamID = 0, opaqueData?: ArrayBufferView): void {
    const connection = live(this);
    if (opaqueData !== undefined) checkBytes(opaqueData, 'opaqueData');
    checkNumber(code, 'code');
    checkNumber(lastStreamID, 'lastStreamID');
    connection.goaway(code, lastStreamID, opaqueData);
  }

  close(callback?: Listener): void {
    if (this.closed || this.destroyed) return;
    if (typeof callback === 'function') this.once('close', callback);
    this[kConnection].close();
  }

  destroy(reason?: Error | number | null, code?: number): void {
    if (typeof reason !== 'number') this[kConnection].destroy(reason ?? undefined, code);
    else this[kConnection].destroy(reason === ErrorCode.None ? undefined : ERR_HTTP2_SESSION_ERROR(reason), reason);
  }

  setTimeout(milliseconds: number, callback?: Listener): this {
    if (this.destroyed) return this;
    const connection = this[kConnection];
    connection.timer ??= new IdleTimer<EventEmitter>(this, () => connection.unsent(0));
    connection.timer.set(milliseconds, callback);
    return this;
  }

  ref(): void {
    this[kConnection].socket?.ref?.();
  }

  unref(): void {
    this[kConnection].socket?.unref?.();
  }

  [captureRejectionSymbol](error: Error, event: string, stream: unknown): void {
    (event === 'stream' ? (stream as Http2Stream) : this).destroy(error);
  }

  [kInspect](depth: number, options: object): unknown {
    if (depth < 0) return this;
    const { type, closed, destroyed, state, localSettings, remoteSettings } = this;
    return `Http2Session ${inspectValue({ type, closed, destroyed, state, localSettings, remoteSettings }, options)}`;
  }
}

export function live(session: Http2Session): Http2Connection {
  if (session.destroyed) throw ERR_HTTP2_INVALID_SESSION();
  return session[kConnection];
}
