// One request's use of one socket, from when it gets it until it gives it back or loses it.

import { currentContext, enterContext } from '../../../core/loop/context';
import { execution, openScope, type Scope } from '../../../core/loop/execution';
import { nextTick } from '../../../core/loop/ticks';
import { kUseContext } from '../../../io/net/socket';
import * as native from '../../../native/http';
import { HeadFlag } from '../../../native/http';
import { onClientRequestError, onClientResponseFinish } from '../channels';
import { Connection } from '../connection';
import { connectionReset } from '../errors';
import { type IncomingMessage, ReceivedMessage } from '../incoming-message';
import { type Owner, withSocket } from '../outgoing-message';
import { attachWire, Flag } from '../output';
import { kFlags, kOwner } from '../symbols';
import type { Transport } from '../wire';
import { Agent } from './agent';
import type { ClientRequest } from './request';

export function failRequest(request: ClientRequest, error: Error): void {
  if (onClientRequestError.hasSubscribers) onClientRequestError.publish({ request, error });
  request.emit('error', error);
}

export function closeRequest(request: ClientRequest): void {
  request.destroyed = true;
  request._closed = true;
  request.emit('close');
}

/** Makes the socket's next 'timeout' the request's. */
export function watchTimeout(request: ClientRequest): void {
  if (request.timeoutCb) return;
  const forward = () => request.emit('timeout');
  request.timeoutCb = forward;
  withSocket(request, (socket) => socket.once('timeout', forward));
}

function forwardTimeout(this: Transport): void {
  (this._httpMessage as ClientRequest | null)?.res?.emit('timeout');
}

export class ClientExchange extends Connection implements Owner {
  private responseEnded = false;
  private released = false;
  /** The request's, since the socket may be failed or closed from anywhere. */
  private readonly context = currentContext();

  constructor(
    private readonly request: ClientRequest,
    socket: Transport,
  ) {
    super(socket);
  }

  start(): void {
    const { request, socket } = this;
    request[kOwner] = this;
    socket._httpMessage = request;
    socket[kUseContext]?.(this.context);
    if (execution.observer !== undefined) this.setScope(openScope('HTTPCLIENTREQUEST'));
    this.startReader(false, request.method === 'HEAD' || request.method === 'CONNECT', request);
    this.listenTo(socket);
    // Held for this tick, so that a 'socket' listener that destroys the request sends nothing.
    attachWire(request, this, true);
    if (request.timeout !== undefined || request.agent?.options?.timeout) watchTimeout(request);
    request.emit('socket', socket);
  }

  protected override scopeOfNextMessage(): Scope | undefined {
    return this.scope;
  }

  /** A paused socket goes on filling its own buffer, and so still hears of the server's end. */
  protected override onSocketFlow(): void {
    this.onRawListener();
  }

  protected override onHead(flags: number, reason: string, fields: string): void {
    const { request, socket } = this;
    if (request.res) {
      this.stopReader();
      socket.destroy();
      return;
    }
    const response = new ReceivedMessage(this);
    this.describe(response, flags, fields, request);
    const status = flags >> HeadFlag.CodeShift;
    response.statusCode = status;
    response.statusMessage = reason;
    response.upgrade = (flags & HeadFlag.Upgrade) !== 0 || request.method === 'CONNECT';
    if (response.upgrade) {
      this.upgrade(response);
      return;
    }
    if (status >= 100 && status < 200 && status !== 101) {
      this.inform(response);
      return;
    }

    request.res = response;
    response.req = request;
    if (!(flags & HeadFlag.KeepAlive)) request.shouldKeepAlive = false;
    if (onClientResponseFinish.hasSubscribers) onClientResponseFinish.publish({ request, response });
    response.on('end', () => this.onResponseRead());

    socket.on('timeout', forwardTimeout);
    if (flags & HeadFlag.HasBody) this.receiving = response;
    try {
      if (request.aborted || !request.emit('response', response)) response._dump();
    } finally {
      if (!(flags & HeadFlag.HasBody)) this.endMessage(response);
    }
  }

  private inform(response: IncomingMessage): void {
    const { statusCode, statusMessage, httpVersion, httpVersionMajor, httpVersionMinor, headers, rawHeaders } =
      response;
    if (statusCode === 100) this.request.emit('continue');
    const information = {
      statusCode,
      statusMessage,
      httpVersion,
      httpVersionMajor,
      httpVersionMinor,
      headers,
      rawHeaders,
    };
    this.request.emit('information', information);
  }

  private upgrade(response: IncomingMessage): void {
    const { request, socket } = this;
    const event = request.method === 'CONNECT' ? 'connect' : 'upgrade';
    request.res = response;
    this.endMessage(response);
    if (request.listenerCount(event) === 0) {
      this.stopReader();
      socket.destroy();
      return;
    }
    const head = this.releaseForUpgrade();
    if (request.timeoutCb) socket.removeListener('timeout', request.timeoutCb);
    request.upgradeOrConnect = true;
    socket.emit('agentRemove');
    request.emit(event, response, socket, head);
    closeRequest(request);
  }

  private onResponseRead(): void {
    const { request, socket } = this;
    this.responseEnded = true;
    socket.removeListener('timeout', forwardTimeout);
    if (request.timeoutCb) socket.removeListener('timeout', request.timeoutCb);
    if (request.shouldKeepAlive) {
      if (request[kFlags] & Flag.Sent) this.release();
    } else if (socket.writable) {
      if (typeof socket.destroySoon === 'function') socket.destroySoon();
      else socket.end();
    }
  }

  onSent(): void {
    if (this.responseEnded && this.request.shouldKeepAlive) this.release();
  }

  /** Gives the socket back to the agent. */
  private release(): void {
    const { request, socket } = this;
    if (this.released || socket.destroyed || request.res?.aborted) return;
    this.released = request.destroyed = true;
    if (request.timeoutCb) socket.setTimeout(0, request.timeoutCb);
    request.timeoutCb = null;

    // Later, so that the script's own 'end' listeners come before the socket's next request.
    nextTick(() => {
      if (socket.errored) return;
      // Another kind of agent may put the socket to any use.
      if (request.agent instanceof Agent) this.park();
      else this.stopListening();
      socket[kUseContext]?.(undefined);
      if (request.res) request.res.socket = null;
      closeRequest(request);
      socket.emit('free');
    });
  }

  protected override onError(error: Error & { code?: string }, isParseError: boolean): void {
    const { socket } = this;
    // A response that is cut short is reported as 'aborted' or a hang-up, when the socket closes.
    if (error.code === 'HPE_INVALID_EOF_STATE') return;
    enterContext(this.context);
    this.stopReader();
    if (isParseError) socket.destroy();
    socket._hadError = true;
    failRequest(this.request, error);
    socket.destroy();
  }

  private failIfUnanswered(): void {
    if (this.request.res || this.socket._hadError) return;
    this.socket._hadError = true;
    failRequest(this.request, connectionReset('socket hang up'));
  }

  protected override onSocketEnd(): void {
    const wasAnswered = this.request.res?.complete;
    if (this.reader !== 0) native.finish(this.reader);
    this.stopReader();
    // An earlier listener may have destroyed it with a better error, which is on its way.
    if (!this.socket.errored) this.failIfUnanswered();
    // A server that has answered may still be reading the request, so what was written of it goes out.
    if (!wasAnswered || this.socket.allowHalfOpen) this.socket.destroy();
  }

  protected override onSocketClose(): void {
    const { request } = this;
    enterContext(this.context);
    this.stopReader();
    request.destroyed = true;
    if (request.res && !request.res.complete) request.res.destroy(connectionReset('aborted'));
    this.failIfUnanswered();
    closeRequest(request);
  }
}
