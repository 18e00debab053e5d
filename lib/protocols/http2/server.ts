import type { Listener } from '../../core/events/emitter';
import { Server as NetServer } from '../../io/net/server';
import type { Socket } from './carrier';
import { copyOptions, drainSessions, initServing, type ServerOptions, serveSession, servingMethods } from './serving';

class Http2Server extends NetServer {
  constructor(given: ServerOptions, onRequest: Listener | undefined) {
    const options = copyOptions(given);
    super(options as object);
    initServing(this, options, onRequest);
    this.on('connection', (socket: Socket) => serveSession(this, socket));
  }

  override close(callback?: (error?: Error) => void): this {
    super.close(callback);
    drainSessions(this);
    return this;
  }
}

Object.assign(Http2Server.prototype, servingMethods);

export function createServer(first: ServerOptions | Listener = {}, second?: Listener): Http2Server {
  return typeof first === 'function' ? new Http2Server({}, first) : new Http2Server(first, second);
}
