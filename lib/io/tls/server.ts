// tls.Server: accepts connections, and hands each to the program once its handshake is done.

import type { Duplex } from 'node:stream';
import { FastBuffer } from '../../core/buffer/buffer';
import { callableClass } from '../../core/classes/callable';
import { channel } from '../../core/diagnostics/channel';
import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { checkBytes, checkNumber, checkObject } from '../../core/errors/validate';
import { captureRejectionSymbol, type Listener } from '../../core/events/emitter';
import { MAX_DELAY, setTimeout } from '../../core/loop/timers';
import type { ResourceId } from '../../native/resource';
import * as native from '../../native/tls';
import * as contexts from '../../native/tls-context';
import { connectionReset } from '../net/errors';
import { type ServerOptions as NetOptions, Server as NetServer } from '../net/server';
import { StreamHandle } from '../net/stream-handle';
import { kAccept, kIsSecure, kRelease } from '../net/symbols';
import { CONTEXT_OPTIONS, type ContextOptions, nativeContext, SecureContext } from './context';
import { ERR_TLS_HANDSHAKE_TIMEOUT, ERR_TLS_REQUIRED_SERVER_NAME } from './errors';
import { convertALPNProtocols } from './input';
import { settings } from './settings';
import { checkCallbacks, kLink, relayError, TLSSocket, type TlsOptions } from './socket';

export interface ServerOptions extends TlsOptions, NetOptions {
  handshakeTimeout?: number;
}

const serverSockets = channel('net.server.socket');

const kOptions = Symbol('options');
const kContext = Symbol('context');
const kHasOwnKeys = Symbol('hasOwnKeys');
const kNamedContexts = Symbol('namedContexts');

class TlsServerMembers extends NetServer {
  declare [kOptions]: Pick<ServerOptions, 'pskCallback' | 'pskIdentityHint' | 'SNICallback' | 'enableTrace'> & {
    handshakeTimeout: number;
  };
  declare [kContext]: SecureContext;
  declare [kNamedContexts]: { names: RegExp; context: SecureContext }[];
  declare [kHasOwnKeys]: boolean;
  declare requestCert: boolean;
  declare rejectUnauthorized: boolean;
  declare ALPNProtocols: Buffer | undefined;
  declare ALPNCallback: TlsOptions['ALPNCallback'];

  get [kIsSecure](): true {
    return true;
  }

  setSecureContext(options: ContextOptions): void {
    checkObject(options, 'options');
    const chosen: Record<string, unknown> = Object.fromEntries(
      CONTEXT_OPTIONS.map((name) => [name, options[name] || undefined]),
    );
    chosen.honorCipherOrder = options.honorCipherOrder === undefined || Boolean(options.honorCipherOrder);
    // Without one, OpenSSL refuses to resume a session that had a client certificate.
    chosen.sessionIdContext ??= 'gyre';
    this[kContext] = settings.createSecureContext(chosen);
    this[kHasOwnKeys] = Boolean(options.ticketKeys);
    // Undocumented. Tests give these to their clients, as morgan's do.
    Object.assign(this, { cert: chosen.cert, ca: chosen.ca });
  }

  addContext(servername: string, context: SecureContext | ContextOptions): void {
    if (!servername) throw ERR_TLS_REQUIRED_SERVER_NAME();
    this[kNamedContexts].push({
      names: new RegExp(`^${servername.split('*').map(RegExp.escape).join('[^.]*')}$`, 'i'),
      context: context instanceof SecureContext ? context : settings.createSecureContext(context),
    });
  }

  getTicketKeys(): Buffer {
    return new FastBuffer(contexts.ticketKeys(nativeContext(this[kContext])));
  }

  setTicketKeys(keys: ArrayBufferView): void {
    checkBytes(keys);
    contexts.setTicketKeys(nativeContext(this[kContext]), keys);
    this[kHasOwnKeys] = true;
  }

  /** The plain socket is made only if something could see it. */
  override [kAccept](stream: ResourceId): void {
    const isUnobserved = this._events?.connection === secure && this.emit === NetServer.prototype.emit;
    if (isUnobserved && !serverSockets.hasSubscribers) secure.call(this, new StreamHandle(stream));
    else super[kAccept](stream);
  }

  [captureRejectionSymbol](error: Error, event: string, socket: TLSSocket): void {
    if (event === 'secureConnection') socket.destroy(error);
    else Reflect.get(NetServer.prototype, captureRejectionSymbol).call(this, error, event, socket);
  }
}

/** Processes that share a listening socket resume each other's sessions. */
function shareTicketKeys(this: Server): void {
  const secret = this._handle?.secret;
  if (secret && !this[kHasOwnKeys]) contexts.setTicketKeys(nativeContext(this[kContext]), secret);
}

function findNamedContext(this: TLSSocket, name: string, answer: (error: null, context?: SecureContext) => void): void {
  answer(null, (this.server as Server)[kNamedContexts].findLast(({ names }) => names.test(name))?.context);
}

function judgeClient(socket: TLSSocket, id: ResourceId): void {
  const { requestCert, rejectUnauthorized } = socket[kLink];
  if (!requestCert) return;
  const error = native.verificationError(id);
  socket.authorized = !error;
  socket.authorizationError = error?.code ?? null;
  if (error && rejectUnauthorized) socket.destroy();
}

/** The listener for 'connection'. */
function secure(this: Server, carrier: Duplex | StreamHandle): void {
  const { SNICallback, pskCallback, pskIdentityHint, enableTrace, handshakeTimeout } = this[kOptions];
  const socket = new TLSSocket(carrier, {
    isServer: true,
    server: this,
    secureContext: this[kContext],
    requestCert: this.requestCert,
    rejectUnauthorized: this.rejectUnauthorized,
    ALPNProtocols: this.ALPNProtocols,
    ALPNCallback: this.ALPNCallback,
    SNICallback: SNICallback || (this[kNamedContexts].length > 0 ? findNamedContext : undefined),
    pskCallback,
    pskIdentityHint,
    enableTrace,
    allowHalfOpen: this.allowHalfOpen,
    pauseOnConnect: this.pauseOnConnect,
    highWaterMark: this.highWaterMark,
  });
  if (carrier instanceof StreamHandle) {
    socket._server = this;
    if (socket.destroyed) this[kRelease]();
  }
  superviseHandshake(this, socket, handshakeTimeout);
}

/** Until the program has the socket, whatever goes wrong is the server's 'tlsClientError'. */
function superviseHandshake(server: Server, socket: TLSSocket, timeout: number): void {
  // A deadline and not an idle timeout, which a client could put off a byte at a time.
  const expire = () => socket.destroy(ERR_TLS_HANDSHAKE_TIMEOUT());
  const deadline = timeout > 0 ? setTimeout(expire, Math.min(timeout, MAX_DELAY)).unref() : undefined;
  const onError = (error: Error) => server.emit('tlsClientError', error, socket);
  const onEnd = () => socket.destroy();
  const onClose = (hadError: boolean) => {
    deadline?.close();
    if (!hadError) onError(connectionReset('socket hang up'));
  };
  socket.removeListener('error', relayError).on('error', onError).on('end', onEnd).on('close', onClose);
  socket[kLink].judge = (id) => judgeClient(socket, id);
  socket[kLink].announce = () => {
    deadline?.close();
    socket.removeListener('error', onError).removeListener('end', onEnd).removeListener('close', onClose);
    server.emit('secureConnection', socket);
  };
}

export type Server = TlsServerMembers;
export const Server = callableClass(function Server(
  this: TlsServerMembers,
  first?: ServerOptions | Listener | null,
  second?: Listener,
): unknown {
  if (!(this instanceof Server)) return Reflect.construct(Server, [first, second]);
  const options = typeof first === 'function' ? {} : (first ?? {});
  if (typeof options !== 'object') throw ERR_INVALID_ARG_TYPE('options', 'Object', options);
  const { SNICallback, pskCallback, pskIdentityHint, enableTrace } = options;
  const handshakeTimeout = options.handshakeTimeout || 120_000;
  checkNumber(handshakeTimeout, 'options.handshakeTimeout');
  checkCallbacks(options);

  NetServer.call(this, options);
  this[kOptions] = { SNICallback, pskCallback, pskIdentityHint, enableTrace, handshakeTimeout };
  this[kNamedContexts] = [];
  this.requestCert = options.requestCert === true;
  this.rejectUnauthorized = options.rejectUnauthorized !== false;
  this.ALPNCallback = options.ALPNCallback;
  convertALPNProtocols(options.ALPNProtocols, this);
  this.setSecureContext(options);
  this.on('connection', secure).on('listening', shareTicketKeys);
  const onSecure = typeof first === 'function' ? first : second;
  if (onSecure) this.on('secureConnection', onSecure);
  return undefined;
}, TlsServerMembers);
