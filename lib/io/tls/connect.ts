// tls.connect(): a TLSSocket that refuses a server whose chain or name is wrong.

import type { Duplex } from 'node:stream';
import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkFunction, checkNumber } from '../../core/errors/validate';
import type { ResourceId } from '../../native/resource';
import * as native from '../../native/tls';
import { readEndpoint } from '../net/address';
import type { DialOptions } from '../net/dialer';
import { isIP } from '../net/ip';
import { kRefuseReuse } from '../net/symbols';
import { CONTEXT_OPTIONS, createSecureContext, type SecureContext } from './context';
import { ERR_TLS_DH_PARAM_SIZE } from './errors';
import { tlsStream } from './facts';
import { checkServerIdentity } from './identity';
import { originals, settings } from './settings';
import { kLink, relayError, TLSSocket, type TlsOptions } from './socket';
import { trust } from './trust';

export interface ConnectOptions extends TlsOptions, DialOptions {
  socket?: Duplex & { _host?: string };
  servername?: string;
  checkServerIdentity?: typeof checkServerIdentity;
  minDHSize?: number;
  timeout?: number;
}

type Complete = ConnectOptions & Required<Pick<ConnectOptions, 'checkServerIdentity' | 'minDHSize'>>;

/** Interceptors such as msw find a socket's options by this symbol's description. */
const kConnectOptions = Symbol('connect-options');

let hasWarned = false;
let plainContext: { defaults: string; context: SecureContext } | undefined;

export function rejectsByDefault(): boolean {
  if (process.env.NODE_TLS_REJECT_UNAUTHORIZED !== '0') return true;
  if (!hasWarned)
    process.emitWarning(
      "Setting the NODE_TLS_REJECT_UNAUTHORIZED environment variable to '0' makes TLS connections and HTTPS " +
        'requests insecure by disabling certificate verification.',
    );
  hasWarned = true;
  return false;
}

/** A context is slow to make, so connections that ask for nothing special share one. */
function contextFor(options: ConnectOptions): SecureContext {
  if (options.secureContext) return options.secureContext;
  const { DEFAULT_CIPHERS: ciphers, DEFAULT_ECDH_CURVE, DEFAULT_MIN_VERSION, DEFAULT_MAX_VERSION } = settings;
  const isPlain = CONTEXT_OPTIONS.every((name) => options[name] === undefined);
  if (!isPlain || settings.createSecureContext !== originals.createSecureContext)
    return settings.createSecureContext({ ciphers, ...options });
  const defaults = [ciphers, DEFAULT_ECDH_CURVE, DEFAULT_MIN_VERSION, DEFAULT_MAX_VERSION, trust.generation].join();
  if (plainContext?.defaults !== defaults) plainContext = { defaults, context: createSecureContext() };
  return plainContext.context;
}

function hostOf(options: ConnectOptions): string {
  return options.servername || options.host || options.socket?._host || 'localhost';
}

function identityError(socket: TLSSocket, id: ResourceId, options: Complete): Error | undefined {
  const host = hostOf(options);
  const check = options.checkServerIdentity;
  if (check === originals.checkServerIdentity || native.sessionReused(id)) {
    // Decoding the rest of the chain is slow. A resumed session no longer has it, and passed `check` when it began.
    const leaf = socket.getPeerCertificate() ?? {};
    if ('raw' in leaf ? !checkServerIdentity(host, leaf) : native.sessionReused(id)) return undefined;
  }
  return check(host, socket.getPeerCertificate(true) ?? {});
}

/** Returns the error if the server is to be refused for it. */
function recordVerdict(socket: TLSSocket, options: Complete, error?: NodeJS.ErrnoException): Error | undefined {
  socket.authorized = !error;
  socket.authorizationError = error ? error.code || error.message : null;
  return options.rejectUnauthorized ? error : undefined;
}

function judgeServer(socket: TLSSocket, id: ResourceId, options: Complete): void {
  const { type, size = 0 } = native.ephemeralKey(id);
  if (type === 'DH' && size < options.minDHSize) {
    socket.destroy(ERR_TLS_DH_PARAM_SIZE(size));
    return;
  }
  const refusal = recordVerdict(socket, options, native.verificationError(id) ?? identityError(socket, id, options));
  if (refusal) socket.destroy(refusal);
}

/** Each request may bring its own checkServerIdentity, and then the server of a pooled socket must pass that too. */
function judgeAgain(socket: TLSSocket, options: Complete, check: Complete['checkServerIdentity']): Error | undefined {
  checkFunction(check, 'options.checkServerIdentity');
  const id = tlsStream(socket);
  if (id === 0 || socket.secureConnecting) return undefined;
  const error = native.verificationError(id) ?? check(hostOf(options), socket.getPeerCertificate(true) ?? {});
  return recordVerdict(socket, options, error);
}

function disconnected({ path, host, port, localAddress }: ConnectOptions): Error {
  const error = new Error('Client network socket disconnected before secure TLS connection was established');
  return Object.assign(error, { code: 'ECONNRESET', path, host, port, localAddress });
}

function readOptions(args: unknown[]): [Complete, (() => void) | null] {
  const [endpoint, callback] = readEndpoint<ConnectOptions>(args);
  const more = args.slice(1, 3).find((argument) => typeof argument === 'object' && argument !== null);
  const options = {
    checkServerIdentity: settings.checkServerIdentity,
    minDHSize: 1024,
    ...endpoint,
    ...more,
    isServer: false,
    server: undefined,
  };
  const byDefault = rejectsByDefault();
  options.rejectUnauthorized = 'rejectUnauthorized' in options ? options.rejectUnauthorized !== false : byDefault;
  checkFunction(options.checkServerIdentity, 'options.checkServerIdentity');
  checkNumber(options.minDHSize, 'options.minDHSize', 1);
  if (options.servername && isIP(options.servername)) {
    const reason = 'Setting the TLS ServerName to an IP address is not permitted.';
    throw ERR_INVALID_ARG_VALUE('options.servername', options.servername, reason);
  }
  return [options, callback];
}

export function connect(...args: unknown[]): TLSSocket {
  const [options, callback] = readOptions(args);
  const socket = new TLSSocket(options.socket, { ...options, secureContext: contextFor(options) });
  Object.assign(socket, { [kConnectOptions]: options });
  const onEarlyEnd = () => socket._secureEstablished || socket.destroy(disconnected(options));
  socket.removeListener('error', relayError).prependListener('end', onEarlyEnd);
  socket[kLink].judge = (id) => {
    socket.removeListener('end', onEarlyEnd);
    judgeServer(socket, id, options);
  };
  socket[kRefuseReuse] = ({ checkServerIdentity: check }) => {
    if (check === undefined || check === options.checkServerIdentity) return undefined;
    const refusal = judgeAgain(socket, options, check);
    options.checkServerIdentity = check;
    return refusal;
  };
  socket.on('secure', () => socket.emit('secureConnect'));
  if (callback) socket.once('secureConnect', callback);
  if (options.servername) socket.setServername(options.servername);
  if (options.socket) socket._start();
  // An aborted signal has destroyed it, and connect() would bring it back.
  if (options.socket || socket.destroyed) return socket;
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(options);
}
