// http.Server. https.Server and an HTTP/2 server that allows HTTP/1 are made HTTP servers the same way:
// initHttpServer() on the instance, serveConnection() for each socket, and the methods of `httpMethods`.

import type { ServerOptions } from 'node:http';
import { callableClass } from '../../../core/classes/callable';
import { ERR_OUT_OF_RANGE } from '../../../core/errors/common';
import { checkBoolean, checkFunction, checkInteger, checkObject } from '../../../core/errors/validate';
import { captureRejectionSymbol, type Listener } from '../../../core/events/emitter';
import { setInterval, type Timeout } from '../../../core/loop/timers';
import { lazyConnections } from '../../../core/process/handles';
import { kConnections } from '../../../io/net/drain';
import { Server as NetServer, serverSockets } from '../../../io/net/server';
import { canBeMadeLate } from '../../../io/net/socket';
import { kAccept } from '../../../io/net/symbols';
import { now } from '../../../native/loop';
import type { ResourceId } from '../../../native/resource';
import { IncomingMessage } from '../incoming-message';
import { uniqueKeys } from '../outgoing-fields';
import type { OutgoingOptions } from '../outgoing-message';
import { copyParserSettings, type ParserSettings } from '../settings';
import { kState } from '../symbols';
import type { Transport } from '../wire';
import { type MessageClasses, PLAIN_CLASSES } from './classes';
import { ServerConnection } from './connection';
import { failResponse } from './failure';
import { IdleSweeper } from './idle';
import { ServerResponse } from './response';
import { sendTimeoutOf } from './send-watch';

interface State {
  connections: Set<ServerConnection>;
  idleSweeper: IdleSweeper;
  classes: MessageClasses;
  responseOptions: OutgoingOptions | undefined;
  uniqueHeaders: Set<string> | undefined;
  optimizeEmptyRequests: boolean;
  deadlineTimer: Timeout | undefined;
}

export interface HttpServer extends NetServer, ParserSettings {
  [kState]: State;
  timeout: number;
  requestTimeout: number;
  headersTimeout: number;
  sendTimeout: number;
  keepAliveTimeout: number;
  keepAliveTimeoutBuffer: number;
  connectionsCheckingInterval: number;
  maxHeadersCount: number | null;
  maxRequestsPerSocket: number;
  requireHostHeader: boolean;
  rejectNonStandardBodyWrites: boolean;
  httpAllowHalfOpen: boolean;
  shouldUpgradeCallback(request: IncomingMessage): boolean;
  closeIdleConnections(): void;
}

function duration(options: ServerOptions, name: keyof ServerOptions, byDefault: number): number {
  const value = options[name] === undefined ? byDefault : options[name];
  checkInteger(value, name, 0);
  return value;
}

function flag(options: ServerOptions, name: keyof ServerOptions, byDefault: boolean): boolean {
  const value = options[name] === undefined ? byDefault : options[name];
  checkBoolean(value, `options.${name}`);
  return value;
}

function hasUpgradeListener(this: HttpServer): boolean {
  return this.listenerCount('upgrade') > 0;
}

function watchDeadlines(this: HttpServer): void {
  const state = this[kState];
  lazyConnections.add(state.connections);
  state.deadlineTimer?.close();
  state.deadlineTimer = setInterval(() => {
    const time = now();
    for (const connection of state.connections) connection.checkDeadlines(time);
  }, this.connectionsCheckingInterval).unref();
}

export function initHttpServer(target: NetServer, options: ServerOptions): void {
  const server = target as HttpServer;
  copyParserSettings(options, server);
  server.requestTimeout = duration(options, 'requestTimeout', 300_000);
  server.headersTimeout = duration(options, 'headersTimeout', Math.min(60_000, server.requestTimeout));
  if (server.requestTimeout > 0 && server.headersTimeout > server.requestTimeout) {
    throw ERR_OUT_OF_RANGE('headersTimeout', '<= requestTimeout', server.headersTimeout);
  }
  server.sendTimeout = sendTimeoutOf(options as object);
  // Longer than a load balancer's usual 60 s, so that it is never the server that closes first.
  server.keepAliveTimeout = duration(options, 'keepAliveTimeout', 65_000);
  server.keepAliveTimeoutBuffer = duration(options, 'keepAliveTimeoutBuffer', 1000);
  server.connectionsCheckingInterval = duration(options, 'connectionsCheckingInterval', 30_000);
  server.requireHostHeader = flag(options, 'requireHostHeader', true);
  server.rejectNonStandardBodyWrites = flag(options, 'rejectNonStandardBodyWrites', false);
  const { shouldUpgradeCallback = hasUpgradeListener, uniqueHeaders, highWaterMark } = options;
  checkFunction(shouldUpgradeCallback, 'options.shouldUpgradeCallback');
  Object.assign(server, {
    shouldUpgradeCallback,
    timeout: 0,
    maxHeadersCount: null,
    maxRequestsPerSocket: 0,
    httpAllowHalfOpen: false,
  });

  const { rejectNonStandardBodyWrites } = server;
  const Request: unknown = options.IncomingMessage ?? IncomingMessage;
  const Response: unknown = options.ServerResponse ?? ServerResponse;
  const connections = new Set<ServerConnection>();
  server[kConnections] = connections;
  server[kState] = {
    connections,
    idleSweeper: new IdleSweeper(connections),
    classes:
      Request === IncomingMessage && Response === ServerResponse
        ? PLAIN_CLASSES
        : ({ Request, Response, wantsSocket: Request !== IncomingMessage } as MessageClasses),
    responseOptions:
      highWaterMark !== undefined || rejectNonStandardBodyWrites
        ? { highWaterMark, rejectNonStandardBodyWrites }
        : undefined,
    uniqueHeaders: uniqueKeys(uniqueHeaders),
    optimizeEmptyRequests: flag(options, 'optimizeEmptyRequests', false),
    deadlineTimer: undefined,
  };
  server.on('listening', watchDeadlines);
}

/** The listener for 'connection' or 'secureConnection'. */
export function serveConnection(this: NetServer, socket: unknown): void {
  new ServerConnection(this as HttpServer, socket as Transport);
}

/** What close() does before it stops listening. */
export function drainHttpServer(target: NetServer): void {
  const server = target as HttpServer;
  // Deadlines hold until the last connection has gone, or a slow client could keep the server open.
  const { deadlineTimer, connections } = server[kState];
  server.once('close', () => {
    deadlineTimer?.close();
    if (!server.listening) lazyConnections.delete(connections);
  });
  server.closeIdleConnections();
  for (const connection of server[kState].connections) connection.drain();
}

export const httpMethods = {
  closeAllConnections(this: HttpServer): void {
    for (const connection of this[kState].connections) connection.destroy();
  },

  closeIdleConnections(this: HttpServer): void {
    for (const connection of this[kState].connections) if (connection.isIdle) connection.destroy();
  },

  setTimeout(this: HttpServer, milliseconds: number, onTimeout?: Listener): HttpServer {
    this.timeout = milliseconds;
    if (onTimeout) this.on('timeout', onTimeout);
    return this;
  },
};

class HttpServerMembers extends NetServer {
  override close(callback?: (error?: Error) => void): this {
    drainHttpServer(this);
    return super.close(callback);
  }

  override [kAccept](stream: ResourceId): void {
    const server = this as unknown as HttpServer;
    const isUnobserved = this._events?.connection === serveConnection && this.emit === NetServer.prototype.emit;
    if (isUnobserved && !serverSockets.hasSubscribers && canBeMadeLate() && !server.timeout && !this.pauseOnConnect)
      new ServerConnection(server, stream);
    else super[kAccept](stream);
  }

  [captureRejectionSymbol](error: Error, event: string, ...args: unknown[]): void {
    if (event !== 'request') {
      Reflect.get(NetServer.prototype, captureRejectionSymbol).call(this, error, event, ...args);
      return;
    }
    failResponse(args[1] as ServerResponse);
  }
}

export type Server = HttpServerMembers;
export const Server = callableClass(function Server(
  this: HttpServerMembers,
  first?: ServerOptions | Listener | null,
  second?: Listener,
) {
  if (!(this instanceof Server)) return Reflect.construct(Server, [first, second]);
  const options = typeof first === 'function' ? {} : (first ?? {});
  checkObject(options, 'options');
  const { noDelay = true, keepAlive, keepAliveInitialDelay, highWaterMark } = options;
  NetServer.call(this, { allowHalfOpen: true, noDelay, keepAlive, keepAliveInitialDelay, highWaterMark });
  initHttpServer(this, options);
  const onRequest = typeof first === 'function' ? first : second;
  if (onRequest) this.on('request', onRequest);
  this.on('connection', serveConnection);
  return undefined;
}, HttpServerMembers);

Object.assign(Server.prototype, httpMethods);
