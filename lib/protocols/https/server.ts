// https.Server: a tls.Server that serves HTTP on each secure connection.

import type { ServerOptions as HttpOptions } from 'node:http';
import { callableClass } from '../../core/classes/callable';
import { checkObject } from '../../core/errors/validate';
import { captureRejectionSymbol, type Listener } from '../../core/events/emitter';
import { type ServerOptions, Server as TlsServer } from '../../io/tls/server';
import type { TLSSocket } from '../../io/tls/socket';
import {
  drainHttpServer,
  Server as HttpServer,
  httpMethods,
  initHttpServer,
  serveConnection,
} from '../http/server/server';

class HttpsServerMembers extends TlsServer {
  override close(callback?: (error?: Error) => void): this {
    drainHttpServer(this);
    return super.close(callback);
  }

  override [captureRejectionSymbol](error: Error, event: string, ...args: unknown[]): void {
    const { prototype } = event === 'request' ? HttpServer : TlsServer;
    Reflect.apply(Reflect.get(prototype, captureRejectionSymbol), this, [error, event, ...args]);
  }
}

function onFailedHandshake(this: HttpsServerMembers, error: Error, socket: TLSSocket): void {
  this.emit('clientError', error, socket);
}

export type Server = HttpsServerMembers;
export const Server = callableClass(function Server(
  this: HttpsServerMembers,
  first?: (ServerOptions & HttpOptions) | Listener | null,
  second?: Listener,
): unknown {
  if (!(this instanceof Server)) return Reflect.construct(Server, [first, second]);
  const options = typeof first === 'function' ? {} : (first ?? {});
  checkObject(options, 'options');
  const choosesProtocol = 'ALPNProtocols' in options || 'ALPNCallback' in options;
  TlsServer.call(this, { noDelay: true, ALPNProtocols: choosesProtocol ? undefined : ['http/1.1'], ...options });
  initHttpServer(this, options);
  const onRequest = typeof first === 'function' ? first : second;
  if (onRequest) this.on('request', onRequest);
  this.on('secureConnection', serveConnection).on('tlsClientError', onFailedHandshake);
  return undefined;
}, HttpsServerMembers);

Object.assign(Server.prototype, httpMethods);
