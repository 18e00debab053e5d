// tls.TLSSocket: a net.Socket whose native stream has TLS on it. Reading and writing are net's own.

import type { Duplex } from 'node:stream';
import { Buffer, FastBuffer } from '../../core/buffer/buffer';
import { callableClass } from '../../core/classes/callable';
import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { errnoError, errorNumber } from '../../core/errors/system';
import {
  checkBoolean,
  checkBytes,
  checkFunction,
  checkInt32,
  checkObject,
  checkString,
  checkUint32,
} from '../../core/errors/validate';
import type { EventEmitter } from '../../core/events/emitter';
import { afterImmediates, beforeImmediates } from '../../core/loop/immediates';
import { nextTick } from '../../core/loop/ticks';
import type { ResourceId } from '../../native/resource';
import * as native from '../../native/tls';
import { bridgeDuplex } from '../net/duplex-bridge';
import { ERR_SOCKET_CLOSED } from '../net/errors';
import { kOnConnect, listenToHandle, Socket, setReading } from '../net/socket';
import type { SocketOptions } from '../net/socket-options';
import { kOnWritten } from '../net/socket-state';
import { StreamHandle } from '../net/stream-handle';
import { kRefuseReuse, kTouch } from '../net/symbols';
import type { ConnectOptions } from './connect';
import { type ContextOptions, nativeContext, type SecureContext } from './context';
import { debugging } from './debugging';
import { ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS, ERR_TLS_INVALID_STATE, ERR_TLS_SNI_FROM_SERVER } from './errors';
import { ask, describeChain, kStarted, tlsStream, x509 } from './facts';
import type { PeerCertificate } from './identity';
import { bufferIfAny, toBytes } from './input';
import { Link } from './link';
import { settings } from './settings';

export interface TlsOptions extends ContextOptions, SocketOptions {
  isServer?: boolean;
  server?: EventEmitter;
  secureContext?: SecureContext;
  requestCert?: boolean;
  rejectUnauthorized?: boolean;
  ALPNProtocols?: unknown;
  ALPNCallback?: (this: TLSSocket, hello: { servername: string; protocols: string[] }) => string | undefined;
  SNICallback?: (this: TLSSocket, name: string, answer: (error?: Error | null, context?: unknown) => void) => void;
  pskCallback?: (...args: unknown[]) => unknown;
  pskIdentityHint?: string;
  requestOCSP?: boolean;
  session?: string | ArrayBufferView;
  enableTrace?: boolean;
  pauseOnConnect?: boolean;
}

type Done = (error?: Error | null) => void;

export const kLink = Symbol('link');
const kCarrier = Symbol('carrier');
const kLastingWrite = Symbol('lastingWrite');

/** The properties that a server's TLSSocket has, beyond those of a Socket. */
export const TLS_KEYS: PropertyKey[] = [
  ...[kStarted, kLink, kCarrier, kLastingWrite, '_parent', '_secureEstablished', 'secureConnecting'],
  ...['encrypted', 'authorized', 'authorizationError', 'servername', 'alpnProtocol'],
];

class TlsSocketMembers extends Socket {
  declare [kStarted]: boolean;
  declare _secureEstablished: boolean;
  declare [kLink]: Link;
  /** The stream that this was made over. They end together. */
  declare [kCarrier]: Duplex | undefined;
  declare [kLastingWrite]: Done | undefined;
  declare [kRefuseReuse]?: (options: ConnectOptions) => Error | undefined;
  declare _parent: Socket | null;
  declare encrypted: true;
  declare authorized: boolean;
  declare authorizationError: string | null;
  declare secureConnecting: boolean;
  declare servername: string | false | null;
  declare alpnProtocol: string | false | null;

  override [kOnConnect](status: number): void {
    if (status === 0) this[kLink].start();
    super[kOnConnect](status);
  }

  override [kTouch](): void {
    super[kTouch]();
    this._parent?.[kTouch]();
  }

  /** A write lasts for the rest of its turn, so that the writes behind it share a record instead of each paying for one. */
  override [kOnWritten](done: Done): void {
    this[kLastingWrite] = done;
    beforeImmediates(endLastingWrite, this, null);
  }

  override _destroy(error: Error | null, done: Done): void {
    this[kStarted] = false;
    // The write is cancelled only if the socket closes before the turn that it lasts for is over.
    if (this[kLastingWrite]) afterImmediates(endLastingWrite, this, errnoError(errorNumber('ECANCELED'), 'write'));
    super._destroy(error, done);
    this[kCarrier]?.destroy();
  }

  /** Says hello, which a client over a given stream otherwise does at its first write. mysql calls it too. */
  _start(): void {
    if (!this[kLink].isServer) this[kLink].whenStarted(native.resume);
  }

  /** Picks the handle to encrypt over. msw withholds that of a socket that it intercepts, and no TLS then starts. */
  _wrapHandle(_carrier: Socket, handle: StreamHandle | null | undefined): StreamHandle | null {
    return handle === undefined ? new StreamHandle(0) : handle;
  }

  setServername(name: string): void {
    checkString(name, 'name');
    if (this[kLink].isServer) throw ERR_TLS_SNI_FROM_SERVER();
    this[kLink].whenStarted((id) => native.setServerName(id, name));
  }

  setSession(session: string | ArrayBufferView): void {
    const bytes = typeof session === 'string' ? Buffer.from(session, 'latin1') : toBytes(session, 'session');
    this[kLink].whenStarted((id) => native.setSession(id, bytes));
  }

  setKeyCert(given: SecureContext | ContextOptions): void {
    checkObject(given, 'context');
    this[kLink].switchContext(nativeContext('context' in given ? given : settings.createSecureContext(given)));
  }

  setMaxSendFragment(size: number): boolean {
    checkInt32(size, 'size');
    let accepted = size >= 512 && size <= 16384;
    this[kLink].whenStarted((id) => {
      accepted = native.setRecordLimit(id, size);
    });
    return accepted;
  }

  getEphemeralKeyInfo(): { type?: string; size?: number } | null | undefined {
    return this[kLink].isServer ? null : ask(this, native.ephemeralKey, {});
  }

  disableRenegotiation(): void {
    this[kLink].renegotiationDisabled = true;
  }

  renegotiate(
    options: { requestCert?: boolean; rejectUnauthorized?: boolean },
    callback?: (error: Error | null) => void,
  ): boolean | undefined {
    checkObject(options, 'options');
    if (callback !== undefined) checkFunction(callback, 'callback');
    if (this.destroyed) return undefined;
    const link = this[kLink];
    const { requestCert = link.requestCert, rejectUnauthorized = link.rejectUnauthorized } = options;
    link.requestCert = !link.isServer || Boolean(requestCert);
    link.rejectUnauthorized = Boolean(rejectUnauthorized);
    try {
      if (!this._secureEstablished) throw ERR_TLS_INVALID_STATE();
      link.renegotiate(tlsStream(this));
    } catch (error) {
      if (callback) nextTick(callback, error as Error);
      return false;
    }
    if (callback) this.once('secure', () => callback(null));
    return true;
  }

  enableTrace(): void {
    this[kLink].whenStarted(native.trace);
  }

  getPeerCertificate(detailed?: boolean): PeerCertificate | null | undefined {
    return ask(this, (id) => describeChain(native.peerChain(id, Boolean(detailed))), {});
  }

  getCertificate(): PeerCertificate | null | undefined {
    const own = (id: ResourceId) => describeChain([native.ownCertificate(id)].filter((der) => der.byteLength > 0));
    return ask(this, own, {});
  }

  getPeerX509Certificate(): object | undefined {
    const chain = ask(this, (id) => native.peerChain(id, true).map((der) => new FastBuffer(der)));
    if (!chain?.length) return undefined;
    return x509().certificateChain(chain.filter((der, index) => index === 0 || !der.equals(chain[index - 1])));
  }

  getX509Certificate(): object | undefined {
    const der = ask(this, (id) => bufferIfAny(native.ownCertificate(id)));
    return der ? new (x509().X509Certificate)(der) : undefined;
  }

  getCipher(): object | null | undefined {
    return ask(this, native.cipher);
  }

  getSharedSigalgs(): string[] | null | undefined {
    return ask(this, native.sharedSignatureAlgorithms, []);
  }

  getProtocol(): string | null | undefined {
    return ask(this, native.version, 'unknown');
  }

  getFinished(): Buffer | null | undefined {
    return ask(this, (id) => bufferIfAny(native.finishedMessage(id, false)));
  }

  getPeerFinished(): Buffer | null | undefined {
    return ask(this, (id) => bufferIfAny(native.finishedMessage(id, true)));
  }

  getSession(): Buffer | null | undefined {
    return ask(this, (id) => bufferIfAny(native.session(id)));
  }

  getTLSTicket(): Buffer | null | undefined {
    return ask(this, (id) => bufferIfAny(native.ticket(id)));
  }

  isSessionReused(): boolean | null | undefined {
    return ask(this, native.sessionReused, false);
  }

  exportKeyingMaterial(length: number, label: string, context?: ArrayBufferView): Buffer {
    checkUint32(length, 'length', 1);
    checkString(label, 'label');
    if (context !== undefined) checkBytes(context, 'context');
    const id = tlsStream(this);
    if (id === 0 || !this._secureEstablished) throw ERR_TLS_INVALID_STATE();
    return new FastBuffer(native.exportKeyingMaterial(id, length, label, context));
  }

  /** mysql and mysql2 make their own TLSSocket, and learn its verdict here. */
  get ssl(): { verifyError(): Error | null } | null {
    return this.destroyed ? null : { verifyError: () => ask(this, native.verificationError) ?? null };
  }
}

function endLastingWrite(socket: TlsSocketMembers, error: Error | null): void {
  const done = socket[kLastingWrite];
  socket[kLastingWrite] = undefined;
  done?.(error);
}

export function checkCallbacks(options: TlsOptions): void {
  for (const name of ['SNICallback', 'ALPNCallback', 'pskCallback'] as const) {
    if (options[name]) checkFunction(options[name], `options.${name}`);
  }
  if (options.ALPNCallback && options.ALPNProtocols) throw ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS();
  if (options.pskIdentityHint) checkString(options.pskIdentityHint, 'options.pskIdentityHint');
  if (options.enableTrace != null) checkBoolean(options.enableTrace, 'options.enableTrace');
}

function startOn(socket: TLSSocket, handle: StreamHandle, received?: Uint8Array): void {
  socket._handle = handle;
  listenToHandle(socket);
  socket[kLink].start(received);
  setReading(socket, true);
}

/** Takes over a plain socket's native stream, so that no byte passes through JavaScript. */
function startOver(socket: TLSSocket, carrier: Duplex | Socket): void {
  const isIdleSocket = carrier instanceof Socket && !(carrier instanceof TLSSocket) && carrier.writableLength === 0;
  if (!isIdleSocket || !carrier._handle?.id || (carrier.readableEncoding && carrier.readableLength > 0)) {
    // Whichever way a socket is taken over, its own listeners hear no more.
    if (carrier instanceof Socket) carrier.removeAllListeners('data');
    startOn(socket, bridgeDuplex(carrier as Duplex, socket));
    return;
  }
  const unread: Buffer[] = [];
  while (carrier.readableLength > 0) unread.push(carrier.read() as Buffer);
  if (carrier._handle) startOn(socket, carrier._handle, Buffer.concat(unread));
}

function rideOn(socket: TLSSocket, carrier: Duplex | Socket): void {
  if (typeof carrier.on !== 'function' || typeof carrier.write !== 'function')
    throw ERR_INVALID_ARG_TYPE('socket', 'Duplex', carrier);
  const stream = carrier as Duplex;
  socket[kCarrier] = stream;
  stream.on('error', (error) => socket.destroy(error));
  stream.on('close', () => {
    // What has arrived can still be read.
    if (stream.readableEnded && socket.readableLength > 0) socket.once('end', socket.destroy);
    else socket.destroy();
  });
  if (stream.destroyed) nextTick(() => socket.destroy(stream.errored ?? ERR_SOCKET_CLOSED()));
  if (carrier instanceof Socket) {
    socket._parent = carrier;
    const handle = socket._wrapHandle(carrier, carrier._handle);
    if (handle && handle !== carrier._handle) {
      socket._handle = handle;
      return;
    }
  }
  if (!(carrier instanceof Socket && carrier.pending)) {
    startOver(socket, carrier);
    return;
  }
  socket.connecting = true;
  socket._handle = new StreamHandle(0);
  carrier.once('connect', () => {
    if (socket.destroyed) return;
    const { referenced } = socket._handle as StreamHandle;
    socket.connecting = false;
    startOver(socket, carrier);
    if (!referenced) socket.unref();
    socket.emit('connect');
  });
}

function watchForKeyLog(this: TLSSocket, event: string): void {
  if (event === 'keylog') this[kLink].whenStarted(native.logKeys);
}

/** On a socket made by hand, a peer's junk is no uncaught exception. mysql and mysql2 listen for this event. */
export function relayError(this: TLSSocket, error: Error): void {
  this.emit('_tlsError', error);
}

export type TLSSocket = TlsSocketMembers;
export const TLSSocket = callableClass(function TLSSocket(
  this: TlsSocketMembers,
  carrier?: Duplex | Socket | StreamHandle | null,
  given?: TlsOptions | null,
): unknown {
  if (!(this instanceof TLSSocket)) return Reflect.construct(TLSSocket, [carrier, given]);
  const options = given ?? {};
  checkCallbacks(options);
  const context = nativeContext(options.secureContext || settings.createSecureContext(options));
  const isAccepted = carrier instanceof StreamHandle;
  const { highWaterMark, onread, signal, noDelay, keepAlive, keepAliveInitialDelay, blockList } = options;
  this._parent = null;
  Socket.call(this, {
    allowHalfOpen: carrier && !isAccepted ? carrier.allowHalfOpen : options.allowHalfOpen,
    highWaterMark,
    onread,
    signal,
    blockList,
    ...(carrier ? undefined : { noDelay, keepAlive, keepAliveInitialDelay }),
  });
  this[kStarted] = false;
  this[kCarrier] = undefined;
  this[kLastingWrite] = undefined;
  this[kLink] = new Link(this, options, context);
  this._secureEstablished = false;
  this.server = options.server;
  this.encrypted = true;
  this.authorized = false;
  this.authorizationError = null;
  this.secureConnecting = true;
  this.servername = null;
  this.alpnProtocol = null;
  if (options.pauseOnConnect) this.readableFlowing = false;
  if (options.session && !options.isServer) this.setSession(options.session);
  if (!isAccepted) this.on('newListener', watchForKeyLog).on('error', relayError);
  if (options.enableTrace ?? debugging().tracesAll) this.enableTrace();
  if (!carrier) this._start();

  if (isAccepted) startOn(this, carrier);
  else if (carrier && !this.destroyed) rideOn(this, carrier);
  return undefined;
}, TlsSocketMembers);
