// Joins a TLSSocket to its native filter: starts that, and turns its events into the socket's.

import { FastBuffer } from '../../core/buffer/buffer';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { errnoError, errorNumber } from '../../core/errors/system';
import { checkBytes, checkObject, checkString } from '../../core/errors/validate';
import type { EventEmitter } from '../../core/events/emitter';
import { nextTick } from '../../core/loop/ticks';
import { now } from '../../native/loop';
import type { ResourceId } from '../../native/resource';
import * as native from '../../native/tls';
import { TlsEvent } from '../../native/tls';
import type { Context } from '../../native/tls-context';
import { enterContextOf } from '../net/socket';
import { kTouch } from '../net/symbols';
import { debugging } from './debugging';
import { ERR_TLS_RENEGOTIATION_DISABLED, ERR_TLS_SESSION_ATTACK } from './errors';
import { kStarted, tlsStream } from './facts';
import { answerHello, awaitAnswer, wantsHello } from './hello';
import { encodeProtocols } from './input';
import { settings } from './settings';
import type { TLSSocket, TlsOptions } from './socket';
import { applyDefaultTrust } from './trust';

const LONGEST_PSK = 512;
const LONGEST_PSK_IDENTITY = 256;

export class Link {
  readonly isServer: boolean;
  readonly server: EventEmitter | undefined;
  readonly #protocols: Buffer | undefined;
  requestCert: boolean;
  rejectUnauthorized: boolean;
  renegotiationDisabled = false;
  /** What the handshake made `socket.authorized`, which the program may change. */
  wasAuthorized = false;
  /** Decides on the peer after each handshake, and refuses it by destroying the socket. */
  judge: ((id: ResourceId) => void) | undefined = undefined;
  /** Runs after the first handshake, if the peer was not refused. */
  announce: (() => void) | undefined = undefined;
  /** Calls that wait for the stream. */
  #early: ((id: ResourceId) => void)[] | undefined = undefined;
  /** A session is worth keeping only once its server has been accepted. */
  #unjudgedSession: Buffer | undefined = undefined;
  #renegotiations = 0;
  #lastRenegotiation = 0;

  constructor(
    readonly socket: TLSSocket,
    readonly options: TlsOptions,
    public context: Context,
  ) {
    this.isServer = Boolean(options.isServer);
    this.server = options.server ?? undefined;
    this.#protocols = encodeProtocols(options.ALPNProtocols);
    this.requestCert = !this.isServer || Boolean(options.requestCert);
    this.rejectUnauthorized = Boolean(options.rejectUnauthorized);
  }

  /** Must come before anything is written to the socket's stream. */
  start(received?: Uint8Array): void {
    const { socket, options, server, isServer } = this;
    const id = socket._handle?.id;
    if (!id) return;
    const nativeOptions = {
      server: isServer,
      requestCertificate: this.requestCert,
      requireCertificate: this.rejectUnauthorized,
      asksAboutHello: isServer && wantsHello(this),
      reportsSessions: !isServer || Boolean(server?.listenerCount('newSession')),
      requestOcsp: Boolean(options.requestOCSP),
      usesPsk: Boolean(options.pskCallback),
      pskHint: (options.pskCallback && options.pskIdentityHint) || undefined,
      protocols: this.#protocols,
    };
    try {
      if (this.requestCert) applyDefaultTrust(this.context);
      const hasMoved = native.start(id, this.context, nativeOptions, this.#onEvent.bind(this), received);
      // Its events must follow those of 'connection', as they would after a real handshake.
      if (hasMoved) nextTick(() => this.whenStarted(native.proceed));
      socket[kStarted] = true;
      if (server?.listenerCount('keylog') || debugging().logKey) native.logKeys(id);
      for (const call of this.#early ?? []) call(id);
      this.#early = undefined;
    } catch (error) {
      socket.destroy(error as Error);
    }
  }

  whenStarted(call: (id: ResourceId) => void): void {
    const id = tlsStream(this.socket);
    if (id !== 0) call(id);
    else if (!this.socket.destroyed) this.#early = [...(this.#early ?? []), call];
  }

  switchContext(context: Context): void {
    this.context = context;
    if (this.requestCert) applyDefaultTrust(context);
    const id = tlsStream(this.socket);
    if (id !== 0) native.switchContext(id, context);
  }

  renegotiate(id: ResourceId): void {
    if (this.requestCert) applyDefaultTrust(this.context);
    native.setVerification(id, this.requestCert, this.rejectUnauthorized);
    native.renegotiate(id);
  }

  #onEvent(event: TlsEvent, value?: ArrayBuffer | string | Error, sessionId?: ArrayBuffer): void {
    const { socket } = this;
    const id = tlsStream(socket);
    enterContextOf(socket);
    socket[kTouch]();
    switch (event) {
      case TlsEvent.Hello:
        this.#orDestroy(() => answerHello(this, id));
        break;
      case TlsEvent.Renegotiation:
        if (this.isServer) this.#limitRenegotiation();
        break;
      case TlsEvent.Handshake:
        this.#onHandshake(id);
        break;
      case TlsEvent.Session:
        if (value) this.#onSession(id, new FastBuffer(value as ArrayBuffer), sessionId as ArrayBuffer);
        break;
      case TlsEvent.KeyLog:
        this.#onKey(new FastBuffer(value as ArrayBuffer));
        break;
      case TlsEvent.Ocsp:
        socket.emit('OCSPResponse', value ? new FastBuffer(value as ArrayBuffer) : null);
        break;
      case TlsEvent.Psk:
        this.#orDestroy(() => this.#answerPsk(value as string | undefined));
        break;
      case TlsEvent.Failure:
        socket.destroy(this.#asReported(value as NodeJS.ErrnoException));
        break;
    }
  }

  /** A client's failed handshake is reported as the failure of the write that waited for it, if one did. */
  #asReported(error: NodeJS.ErrnoException): Error {
    const { socket } = this;
    const failsWrite = !this.isServer && !socket._secureEstablished && socket.writableLength > 0;
    if (!failsWrite || !error.code?.startsWith('ERR_SSL_')) return error;
    const reported = errnoError(errorNumber('EPROTO'), 'write', error.message);
    return Object.defineProperty(reported, 'cause', { value: error, writable: true, configurable: true });
  }

  /** Any stranger can make these callbacks run, so what they throw ends one connection and not the process. */
  #orDestroy(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.socket.destroy(error as Error);
    }
  }

  #onHandshake(id: ResourceId): void {
    const { socket, announce } = this;
    socket.alpnProtocol = native.applicationProtocol(id) || false;
    socket.servername = native.serverName(id) || false;
    socket._secureEstablished = true;
    try {
      this.judge?.(id);
    } catch (error) {
      socket.destroy();
      throw error;
    }
    if (socket.destroyed) return;
    this.wasAuthorized = socket.authorized;
    native.approve(id);
    socket.secureConnecting = false;
    this.announce = undefined;
    socket.emit('secure');
    if (!socket.destroyed) announce?.();
    const session = this.#unjudgedSession;
    this.#unjudgedSession = undefined;
    if (session) socket.emit('session', session);
  }

  #onSession(id: ResourceId, session: Buffer, sessionId: ArrayBuffer): void {
    if (this.isServer) {
      native.pause(id);
      const resume = awaitAnswer(this, native.resume);
      if (!this.server?.emit('newSession', new FastBuffer(sessionId), session, () => resume())) resume();
    } else if (native.version(id) === 'TLSv1.3') {
      this.socket.emit('session', session);
    } else {
      this.#unjudgedSession = session;
    }
  }

  #onKey(line: Buffer): void {
    debugging().logKey?.(line);
    this.socket.emit('keylog', line);
    this.server?.emit('keylog', line, this.socket);
  }

  #limitRenegotiation(): void {
    const time = now();
    if (time - this.#lastRenegotiation >= settings.CLIENT_RENEG_WINDOW * 1000) this.#renegotiations = 0;
    this.#lastRenegotiation = time;
    if (++this.#renegotiations > settings.CLIENT_RENEG_LIMIT) this.socket.destroy(ERR_TLS_SESSION_ATTACK());
    else if (this.renegotiationDisabled) this.socket.destroy(ERR_TLS_RENEGOTIATION_DISABLED());
  }

  #answerPsk(name: string | undefined): void {
    const { socket, options, isServer } = this;
    const answer: unknown = isServer ? options.pskCallback?.(socket, name) : options.pskCallback?.(name ?? null);
    if (answer === undefined || answer === null) return;
    if (!isServer) checkObject(answer, 'ret');
    else if (typeof answer !== 'object')
      throw ERR_INVALID_ARG_TYPE('ret', ['Object', 'Buffer', 'TypedArray', 'DataView'], answer);
    const { psk, identity } = (ArrayBuffer.isView(answer) ? { psk: answer } : answer) as Record<string, unknown>;
    checkBytes(psk, 'psk');
    if (psk.byteLength > LONGEST_PSK) throw ERR_INVALID_ARG_VALUE('psk', '...', `exceeds ${LONGEST_PSK} bytes`);
    const ownName = isServer ? '' : identity;
    checkString(ownName, 'identity');
    if (ownName.length > LONGEST_PSK_IDENTITY)
      throw ERR_INVALID_ARG_VALUE('identity', ownName, `exceeds ${LONGEST_PSK_IDENTITY} bytes`);
    const id = tlsStream(socket);
    if (id !== 0) native.setPsk(id, ownName, psk);
  }
}
