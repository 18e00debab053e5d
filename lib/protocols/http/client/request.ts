import type { RequestOptions } from 'node:http';
import { Buffer } from '../../../core/buffer/buffer';
import { callableClass } from '../../../core/classes/callable';
import { ERR_INVALID_ARG_TYPE } from '../../../core/errors/common';
import type { Listener } from '../../../core/events/emitter';
import { lazy } from '../../../core/library/lazy';
import { type AsyncContext, captureContext, currentContext, enterContext } from '../../../core/loop/context';
import { nextTick } from '../../../core/loop/ticks';
import { connect } from '../../../io/net/connect';
import { checkedTimeout } from '../../../io/net/timeout';
import { addAbortSignal } from '../../../streams/node/abort';
import { onClientRequestCreated, onClientRequestStart } from '../channels';
import {
  connectionReset,
  ERR_HTTP_HEADERS_SENT,
  ERR_INVALID_HTTP_TOKEN,
  ERR_INVALID_PROTOCOL,
  ERR_UNESCAPED_CHARACTERS,
} from '../errors';
import { type GivenHeaders, storeHead } from '../head';
import type { IncomingMessage } from '../incoming-message';
import { type FieldValue, isToken, uniqueKeys, validateHeaderValue } from '../outgoing-fields';
import { OutgoingMessage, withSocket } from '../outgoing-message';
import { outgoingRare } from '../output';
import { copyParserSettings, type ParserSettings } from '../settings';
import { kRare } from '../symbols';
import type { Transport } from '../wire';
import { type Agent, type ConnectOptions, defaults, kProxy, openSocket } from './agent';
import { authority } from './authority';
import { ClientExchange, closeRequest, failRequest, watchTimeout } from './exchange';

const url = lazy(() => require(import('../../../core/url/url')));
const urlFile = lazy(() => require(import('../../../core/url/file')));
const urlOptions = lazy(() => require(import('../../../core/url/http-options')));

type Options = Omit<RequestOptions, 'agent' | '_defaultAgent'> & {
  agent?: Agent | false | null;
  _defaultAgent?: Agent;
};

const NOT_PATH_TEXT = /[^\x21-\xff]/;
const BODILESS_BY_DEFAULT = new Set(['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE', 'CONNECT']);
const kContext = Symbol('kContext');
const kPath = Symbol('kPath');

/** Merges (url, options, callback), any of which may be left out. For https.request() too. */
export function readRequestArguments(args: unknown[]): [Options, Listener | undefined] {
  let [first] = args;
  if (typeof first === 'string') first = new (url().URL)(first);
  const isUrl = typeof first === 'object' && first !== null && 'href' in first && urlFile().isURL(first);
  const fromUrl = isUrl ? urlOptions().urlToHttpOptions(first as never) : undefined;
  const given = args[isUrl ? 1 : 0];
  const callback = typeof given === 'function' ? given : args[isUrl ? 2 : 1];
  return [
    Object.assign({}, fromUrl, typeof given === 'function' ? undefined : given) as Options,
    callback as Listener | undefined,
  ];
}

function chooseAgent(options: Options, byDefault: Agent): Agent | undefined {
  const { agent } = options;
  if (agent === false)
    return Object.assign(new (byDefault.constructor as new () => Agent)(), { [kProxy]: byDefault[kProxy] });
  if (agent === null || agent === undefined)
    return typeof options.createConnection === 'function' ? undefined : byDefault;
  if (typeof agent.addRequest === 'function') return agent;
  throw ERR_INVALID_ARG_TYPE('options.agent', ['Agent-like Object', 'undefined', 'false'], agent);
}

function checkedHost(host: unknown, name: string): string | null | undefined {
  if (typeof host === 'string' || host === null || host === undefined) return host;
  throw ERR_INVALID_ARG_TYPE(`options.${name}`, ['string', 'undefined', 'null'], host);
}

function checkedMethod(method: unknown): string {
  if (method === null || method === undefined || method === '') return 'GET';
  if (typeof method !== 'string') throw ERR_INVALID_ARG_TYPE('options.method', 'string', method);
  if (!isToken(method)) throw ERR_INVALID_HTTP_TOKEN('Method', method);
  return method.toUpperCase();
}

class ClientRequestMembers extends OutgoingMessage {
  declare [kContext]: AsyncContext;
  declare [kPath]: string;
  declare agent: Agent | undefined;
  declare method: string;
  declare host: string;
  declare protocol: string | undefined;
  declare socketPath: string | undefined;
  declare timeout: number | undefined;
  declare timeoutCb: (() => void) | null;
  declare res: IncomingMessage | null;
  declare aborted: boolean;
  declare upgradeOrConnect: boolean;
  declare reusedSocket: boolean;
  declare maxHeadersCount: number | null;

  get path(): string {
    return this[kPath];
  }
  set path(given) {
    const path = `${given}`;
    if (NOT_PATH_TEXT.test(path)) throw ERR_UNESCAPED_CHARACTERS('Request path');
    this[kPath] = path;
  }

  override _implicitHeader(): void {
    storeRequestHead(this, undefined);
  }

  override end(...args: Parameters<OutgoingMessage['end']>): this {
    const wasFinished = this.finished;
    super.end(...args);
    if (!wasFinished && onClientRequestStart.hasSubscribers) onClientRequestStart.publish({ request: this });
    return this;
  }

  abort(): void {
    if (!this.aborted) nextTick(() => this.emit('abort'));
    this.aborted = true;
    this.destroy();
  }

  override destroy(error?: Error): this {
    if (this.destroyed) return this;
    this.destroyed = true;
    outgoingRare(this).error = error;
    this.res?._dump();
    // An exchange that is complete can no longer fail, and its socket may serve another.
    if (!(this.res?.complete && this.writableFinished)) this.socket?.destroy(error);
    return this;
  }

  /** How an agent hands over a socket, or the reason why there is none. */
  onSocket(socket?: Transport, error?: Error): void {
    // An error before the tick would otherwise have no listener.
    const noteError = (early: Error) => {
      error ??= early;
    };
    socket?.on('error', noteError);
    // The agent may be calling from the end of another request.
    const context = currentContext();
    enterContext(this[kContext]);
    nextTick(() => {
      error ??= socket?.errored ?? undefined;
      if (!socket || error || this.destroyed) {
        giveUp(this, socket, error);
        if (!socket?.destroyed) socket?.removeListener('error', noteError);
      } else {
        // First, so that a 'socket' listener finds only the exchange's listener.
        socket.removeListener('error', noteError);
        new ClientExchange(this, socket).start();
      }
    });
    enterContext(context);
  }

  override setTimeout(milliseconds: number, onTimeout?: () => void): this {
    if (this.res?.readableEnded) return this;
    const timeout = checkedTimeout(milliseconds, 'msecs');
    if (!this.upgradeOrConnect) watchTimeout(this);
    if (onTimeout) this.once('timeout', onTimeout);
    whenConnected(this, (socket) => socket.setTimeout(timeout));
    return this;
  }

  clearTimeout(onTimeout?: () => void): void {
    this.setTimeout(0, onTimeout);
  }

  setNoDelay(noDelay?: boolean): void {
    whenConnected(this, (socket) => socket.setNoDelay(noDelay));
  }

  setSocketKeepAlive(enable?: boolean, initialDelay?: number): void {
    whenConnected(this, (socket) => socket.setKeepAlive(enable, initialDelay));
  }
}
interface ClientRequestMembers extends ParserSettings {}

function whenConnected(request: ClientRequestMembers, use: (socket: Transport) => void): void {
  withSocket(request, (socket) => (socket.connecting ? socket.once('connect', () => use(socket)) : use(socket)));
}

function storeRequestHead(request: ClientRequestMembers, given: GivenHeaders | undefined): void {
  if (request._header) throw ERR_HTTP_HEADERS_SENT('render');
  storeHead(request, `${checkedMethod(request.method)} ${request.path} HTTP/1.1\r\n`, given, 0, 0);
}

/** Ends a request that never got to use its socket. */
function giveUp(request: ClientRequestMembers, socket: Transport | undefined, error: Error | undefined): void {
  request.destroyed = true;
  const report = () => {
    const reason = error ?? request[kRare]?.error ?? (request.aborted ? undefined : connectionReset('socket hang up'));
    if (reason) failRequest(request, reason);
    closeRequest(request);
  };
  if (socket?.destroyed) {
    // The socket's events are still to come, and so is the request's 'abort'.
    nextTick(report);
    return;
  }
  if (socket) {
    if (error || !request.agent) {
      socket.once('close', report).destroy();
      return;
    }
    // The agent keeps a socket only if its last request would have.
    socket._httpMessage = request;
    socket.emit('free');
  }
  report();
}

function setGivenHeaders(
  request: ClientRequestMembers,
  options: ConnectOptions & Options,
  defaultPort: number | string | undefined,
): void {
  const { headers, auth, setDefaultHeaders = true, setHost = setDefaultHeaders } = options;
  if (!setDefaultHeaders)
    for (const name of ['connection', 'content-length', 'transfer-encoding']) request.removeHeader(name);
  if (Array.isArray(headers)) {
    storeRequestHead(request, headers);
    return;
  }
  for (const [name, value] of Object.entries(headers ?? {})) request.setHeader(name, value as FieldValue);
  if (setHost && !request.getHeader('host'))
    request.setHeader('Host', authority(request.host, options.port as number, defaultPort));
  if (auth && !request.getHeader('authorization'))
    request.setHeader('Authorization', `Basic ${Buffer.from(auth).toString('base64')}`);
  if (request.getHeader('expect')) storeRequestHead(request, undefined);
}

function addressToProxy(
  request: ClientRequestMembers,
  options: ConnectOptions,
  defaultPort: number | string | undefined,
): void {
  const proxy = request.agent?.[kProxy];
  if (!proxy?.serves(options)) return;
  const target = authority(request.host, options.port as number, defaultPort);
  validateHeaderValue('Host', target);
  if (request.path.startsWith('/')) request.path = `http://${target}${request.path}`;
  const { headers } = options;
  const added = { 'proxy-connection': request.shouldKeepAlive ? 'keep-alive' : 'close', ...proxy.headers };
  const pairs = Object.entries(added);
  if (Array.isArray(headers)) options.headers = [...headers, ...(Array.isArray(headers[0]) ? pairs : pairs.flat())];
  else options.headers = { ...(headers as object), ...added };
}

function connectWithoutAgent(request: ClientRequestMembers, options: ConnectOptions & Options): void {
  const create = options.createConnection ?? ((given: ConnectOptions) => connect(given as never));
  try {
    openSocket(create as never, { ...options, path: options.socketPath }, (error, socket) => {
      if (error) nextTick(failRequest, request, error);
      else request.onSocket(socket);
    });
  } catch (error) {
    nextTick(failRequest, request, error as Error);
  }
}

export type ClientRequest = ClientRequestMembers;
export const ClientRequest = callableClass(function ClientRequest(this: ClientRequestMembers, ...args: unknown[]) {
  const [options, onResponse] = readRequestArguments(args);
  const { signal } = options;
  // It is the request's, and must not end a socket that outlives the request.
  if (signal) options.signal = undefined;
  OutgoingMessage.call(this, options as never);
  const defaultAgent = options._defaultAgent ?? defaults.globalAgent;
  const agent = chooseAgent(options, defaultAgent);
  this[kContext] = captureContext();
  this.agent = agent;
  this.path = options.path || '/';
  this.protocol = options.protocol || defaultAgent.protocol;
  const expectedProtocol = agent?.protocol || defaultAgent.protocol;
  if (this.protocol !== expectedProtocol) throw ERR_INVALID_PROTOCOL(this.protocol, expectedProtocol);

  const defaultPort = options.defaultPort || agent?.defaultPort;
  options.port ||= defaultPort || 80;
  options.host = checkedHost(options.hostname, 'hostname') || checkedHost(options.host, 'host') || 'localhost';
  this.host = options.host;
  this.socketPath = options.socketPath;
  this.method = checkedMethod(options.method);
  this.timeout = options.timeout === undefined ? undefined : checkedTimeout(options.timeout, 'timeout');
  this.timeoutCb = null;
  this.res = null;
  this.aborted = false;
  this.upgradeOrConnect = false;
  this.reusedSocket = false;
  this.maxHeadersCount = null;
  copyParserSettings(options, this);
  this.useChunkedEncodingByDefault = !BODILESS_BY_DEFAULT.has(this.method);
  // An agent with a limit reuses sockets for its queue even if it keeps none idle.
  this.shouldKeepAlive = agent !== undefined && (agent.keepAlive || Number.isFinite(agent.maxSockets));
  const uniqueHeaders = uniqueKeys(options.uniqueHeaders);
  if (uniqueHeaders) outgoingRare(this).uniqueHeaders = uniqueHeaders;
  if (signal) addAbortSignal(signal, this as never);
  if (onResponse) this.once('response', onResponse);
  if (this.protocol === 'http:') addressToProxy(this, options as ConnectOptions, defaultPort);
  setGivenHeaders(this, options as ConnectOptions, defaultPort);

  if (agent) agent.addRequest(this, options as ConnectOptions);
  else connectWithoutAgent(this, options as ConnectOptions);
  if (onClientRequestCreated.hasSubscribers) onClientRequestCreated.publish({ request: this });
}, ClientRequestMembers);
