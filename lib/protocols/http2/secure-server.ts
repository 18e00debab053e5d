import type { ServerOptions as Http1Options } from 'node:http';
import { checkUint32 } from '../../core/errors/validate';
import type { Listener } from '../../core/events/emitter';
import { setTimeout } from '../../core/loop/timers';
import { Server as TlsServer } from '../../io/tls/server';
import { drainHttpServer, httpMethods, initHttpServer, serveConnection } from '../http/server/server';
import type { Socket } from './carrier';
import type { Origin } from './server-session';
import { copyOptions, drainSessions, initServing, type ServerOptions, serveSession, servingMethods } from './serving';

interface SecureOptions extends ServerOptions {
  allowHTTP1?: boolean;
  http1Options?: Http1Options;
  Http1IncomingMessage?: Http1Options['IncomingMessage'];
  Http1ServerResponse?: Http1Options['ServerResponse'];
  origins?: Origin[];
  unknownProtocolTimeout?: number;
  ALPNCallback?: unknown;
}

const REFUSAL =
  'HTTP/1.0 403 Forbidden\r\nContent-Type: text/plain\r\n\r\n' +
  'Missing ALPN Protocol, expected `h2` to be available.\nThis server takes HTTP/1 only with the `allowHTTP1` option.\n';

class Http2SecureServer extends TlsServer {
  readonly #options: SecureOptions;

  constructor(given: SecureOptions, onRequest: Listener | undefined) {
    const options = copyOptions(given);
    const { allowHTTP1, unknownProtocolTimeout = 10_000 } = options;
    checkUint32(unknownProtocolTimeout, 'options.unknownProtocolTimeout');
    const protocols = options.ALPNCallback ? {} : { ALPNProtocols: allowHTTP1 ? ['h2', 'http/1.1'] : ['h2'] };
    super({ noDelay: true, ...options, ...protocols } as object);
    this.#options = { ...options, unknownProtocolTimeout };
    if (allowHTTP1) {
      const { Http1IncomingMessage: IncomingMessage, Http1ServerResponse: ServerResponse } = options;
      initHttpServer(this, { ...options, IncomingMessage, ServerResponse, ...options.http1Options } as Http1Options);
    }
    initServing(this, options, onRequest);
    this.on('secureConnection', (socket: Socket) => this.#serve(socket));
    this.on('tlsClientError', (error: Error, socket: Socket) => {
      if (!this.emit('clientError', error, socket)) socket.destroy(error);
    });
  }

  #serve(socket: Socket): void {
    const { allowHTTP1, origins, unknownProtocolTimeout } = this.#options;
    if (socket.alpnProtocol !== false && socket.alpnProtocol !== 'http/1.1') {
      const session = serveSession(this, socket);
      if (Array.isArray(origins) && !session.destroyed) session.origin(...origins);
    } else if (allowHTTP1) {
      serveConnection.call(this, socket);
    } else if (!this.emit('unknownProtocol', socket)) {
      const timer = setTimeout(() => socket.destroy(), unknownProtocolTimeout).unref();
      socket.once('close', () => timer.close()).on('error', () => {});
      socket.end(REFUSAL);
    }
  }

  closeIdleConnections(): void {
    if (this.#options.allowHTTP1) Reflect.apply(httpMethods.closeIdleConnections, this, []);
  }

  override close(callback?: (error?: Error) => void): this {
    if (this.#options.allowHTTP1) drainHttpServer(this);
    super.close(callback);
    drainSessions(this);
    return this;
  }
}

Object.assign(Http2SecureServer.prototype, servingMethods);

export function createSecureServer(options: SecureOptions = {}, onRequest?: Listener): Http2SecureServer {
  return new Http2SecureServer(options, onRequest);
}
