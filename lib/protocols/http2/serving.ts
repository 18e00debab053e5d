// What the plain and the secure server share.

import { checkFunction, checkObject } from '../../core/errors/validate';
import { captureRejectionSymbol, type Listener } from '../../core/events/emitter';
import { MAX_DELAY } from '../../core/loop/timers';
import { kSessions } from '../../io/net/drain';
import { Server as NetServer } from '../../io/net/server';
import { failResponse } from '../http/server/failure';
import { sendTimeoutOf } from '../http/server/send-watch';
import type { Socket } from './carrier';
import { type CompatOptions, dispatchRequest } from './compat/dispatch';
import type { Http2ServerResponse } from './compat/response';
import type { Headers } from './fields';
import { checkOptions, limitsOf, type SessionOptions } from './options';
import { ServerHttp2Session } from './server-session';
import type { ServerHttp2Stream } from './server-stream';
import { getPackedSettings, type Settings } from './settings';
import { watchForStalls } from './stall-watch';
import { kConnection } from './symbols';

export type ServerOptions = SessionOptions & CompatOptions & { sendTimeout?: number };

// Each open stream can hold a window of its request and a buffer of its response.
const STREAMS_A_MEGABYTE = 100;

export const kOptions = Symbol('options');
const kDrained = Symbol('drained');

export interface Serving extends NetServer {
  [kOptions]: ServerOptions;
  [kSessions]: Set<ServerHttp2Session>;
  [kDrained]: boolean;
  timeout: number;
  sendTimeout: number;
}

export function copyOptions<Options extends ServerOptions>(options: Options): Options {
  checkOptions(options);
  return { ...options, settings: { ...options.settings } };
}

function withStreamLimit(options: ServerOptions): ServerOptions {
  const byMemory = (limitsOf(options, true).maxSessionMemory / 1e6) * STREAMS_A_MEGABYTE;
  const { maxConcurrentStreams = Math.min(byMemory, 2 ** 32 - 1) } = options.settings ?? {};
  return { ...options, settings: { ...options.settings, maxConcurrentStreams } };
}

export function initServing(target: NetServer, options: ServerOptions, onRequest: Listener | undefined): void {
  const server = target as Serving;
  server[kOptions] = options;
  server[kSessions] = new Set();
  server[kDrained] = false;
  server.timeout = 0;
  server.sendTimeout = sendTimeoutOf(options);
  server.on('newListener', enableCompatibility);
  if (typeof onRequest === 'function') server.on('request', onRequest);
}

/** Requests and responses are made only for a server that has a 'request' listener. */
function enableCompatibility(this: Serving, event: string): void {
  if (event !== 'request') return;
  this.removeListener('newListener', enableCompatibility);
  this.on('stream', (stream: ServerHttp2Stream, headers: Headers, _flags: number, raw: string[]) =>
    dispatchRequest(this, this[kOptions], stream, headers, raw),
  );
}

export function serveSession(target: NetServer, socket: Socket): ServerHttp2Session {
  const server = target as Serving;
  const session = new ServerHttp2Session(withStreamLimit(server[kOptions]), socket, server);
  server[kSessions].add(session);
  session.on('close', () => server[kSessions].delete(session));
  session.on('stream', (stream: unknown, headers: unknown, flags: unknown, raw: unknown) => {
    server.emit('stream', stream, headers, flags, raw);
  });
  session.on('error', (error: Error) => server.emit('sessionError', error, session));
  if (server.timeout) {
    session.setTimeout(server.timeout).on('timeout', () => {
      if (!server.emit('timeout', session)) session.destroy();
    });
  }
  if (server.sendTimeout > 0) watchForStalls(session[kConnection], socket, Math.min(server.sendTimeout, MAX_DELAY));
  server.emit('session', session);
  // Its TLS handshake was under way when the server closed, and it would keep the server open.
  if (server[kDrained] && !server.listening) session.close();
  return session;
}

/** Lets each session finish its streams, and take no more. */
export function drainSessions(server: NetServer): void {
  (server as Serving)[kDrained] = true;
  for (const session of (server as Serving)[kSessions]) session.close();
}

export const servingMethods = {
  setTimeout(this: Serving, milliseconds: number, onTimeout?: Listener): Serving {
    this.timeout = milliseconds;
    if (onTimeout === undefined) return this;
    checkFunction(onTimeout, 'callback');
    return this.on('timeout', onTimeout);
  },

  updateSettings(this: Serving, settings: Settings): void {
    checkObject(settings, 'settings');
    getPackedSettings(settings);
    this[kOptions].settings = { ...this[kOptions].settings, ...settings };
  },

  [captureRejectionSymbol](this: Serving, error: Error, event: string, ...args: unknown[]): void {
    if (event === 'stream') failStream(args[0] as ServerHttp2Stream, error);
    else if (event === 'request') failResponse(args[1] as Http2ServerResponse);
    else Reflect.get(NetServer.prototype, captureRejectionSymbol).call(this, error, event, ...args);
  },
};

function failStream(stream: ServerHttp2Stream, error: Error): void {
  if (stream.headersSent || stream.closed) stream.destroy(error);
  else stream.respond({ ':status': 500 }, { endStream: true });
}
