// One client's connection to a server: its requests in, and their responses out in the same order.
// It starts as a bare native stream, and makes a net.Socket when a script or an unusual event needs one.

import { errnoError } from '../../../core/errors/system';
import { currentContext, enterContext, withoutContext } from '../../../core/loop/context';
import { execution, openScope, type Scope, UNNAMED_SCOPE } from '../../../core/loop/execution';
import { afterImmediates } from '../../../core/loop/immediates';
import { nextTick } from '../../../core/loop/ticks';
import { type RequestMark, serving } from '../../../core/process/serving';
import { endAndLinger } from '../../../io/net/linger';
import { kUseContext, type Socket } from '../../../io/net/socket';
import { kAdopt, kRelease } from '../../../io/net/symbols';
import * as native from '../../../native/http';
import { HeadFlag } from '../../../native/http';
import { now } from '../../../native/loop';
import { close, type ResourceId } from '../../../native/resource';
import { anchor, hasMoved, responseSent, track } from '../../../native/serve';
import { unreadBytes } from '../../../native/socket';
import { bytesRead, descriptor, listen, StreamEvent } from '../../../native/stream';
import { onServerRequestStart, onServerResponseFinish } from '../channels';
import { Connection, METHODS, Pause } from '../connection';
import { connectionReset, ERR_HTTP_REQUEST_TIMEOUT, ERR_HTTP_SEND_TIMEOUT, ERR_HTTP_SOCKET_ENCODING } from '../errors';
import { abortSignalOf, type IncomingMessage, isUntouched } from '../incoming-message';
import type { OutgoingMessage, Owner } from '../outgoing-message';
import { attachWire, outgoingRare } from '../output';
import { kOwner, kRare, kState, kWire } from '../symbols';
import { nativeStreamOf, type Transport } from '../wire';
import { classesAfter, PLAIN_CLASSES } from './classes';
import { answerToClientError } from './client-error';
import { closedSocket } from './closed-socket';
import { dispatchRequest, shedRequest } from './dispatch';
import type { Sweepable } from './idle';
import { Mobility } from './mobility';
import { emitClose, Refusal, type ServerResponse } from './response';
import { SendWatch } from './send-watch';
import type { HttpServer } from './server';
import { type Upgradable, Upgrade } from './upgrade';

// Past this, pipelined requests wait in the kernel.
const MOST_WAITING_RESPONSES = 128;

// A request that nobody has looked at is dumped only now, in case a 'finish' listener wants its events.
function closeExchange(response: ServerResponse): void {
  if (!response.req._consuming) response.req._dump();
  emitClose(response);
  // The handler may have gone on after end().
  if (serving.active && response[kOwner] instanceof ServerConnection) response[kOwner].afterExchange();
}

/** The server that accepted a socket, or the plain socket under its TLS. */
function serverOf(socket: Transport): unknown {
  const { _server, _parent } = socket as { _server?: unknown; _parent?: { _server?: unknown } | null };
  return _server ?? _parent?._server;
}

function refuseEncoding(): never {
  throw ERR_HTTP_SOCKET_ENCODING();
}

export class ServerConnection extends Connection implements Owner, Sweepable, Upgradable {
  /** The response that has the wire, and those behind it. */
  private current: ServerResponse | undefined = undefined;
  private waiting: ServerResponse[] | undefined = undefined;
  idleTimeLeft = 0;
  /** How much had been read when the idle time began, if a body was still arriving. */
  private readWhenIdle = -1;

  private openedAt = now();
  /** It has one while another loop could take it over. */
  private mobility: Mobility | undefined = undefined;
  /** The server is closing, so this ends with the responses that it owes. */
  private draining = false;
  /** Responses tell the client to close. */
  private closing = false;
  /** How many bytes had arrived when it began to close. The requests among them are all answered. */
  private arrived = 0;
  /** The last response has left, and what the client still sends is dropped. */
  private lingering = false;
  /** The latest request did not say that it is the last. */
  private clientKeepsAlive = true;
  /** The bare stream was reset, or could not be written to. */
  private hasFailed = false;
  private socketTimeoutSuspended = false;
  private reported: Error | undefined = undefined;
  private sendWatch: SendWatch | undefined = undefined;
  /** No more requests are served: one was refused, or the connection is ending. */
  refused = false;
  /** If the latest request asked for another protocol, until the connection leaves HTTP. */
  private upgrade: Upgrade | undefined = undefined;
  requestCount = 0;

  constructor(
    readonly server: HttpServer,
    source: Transport | ResourceId,
  ) {
    super(typeof source === 'number' ? undefined : source, typeof source === 'number' ? source : 0);
    server[kState].connections.add(this);
    this.startReader(true, false, server);
    if (typeof source === 'number') listen(source, this.onBareEvent.bind(this));
    else this.useSocket(source);
    if (serving.active) this.track(source);
  }

  private track(source: Transport | ResourceId): void {
    const stream = typeof source === 'number' ? source : nativeStreamOf(source);
    const asAccepted = typeof source === 'number' || serverOf(source) === this.server;
    if (stream === 0 || this.reader === 0) return;
    const [isMovable, requests, quietFor] = track(this.reader, stream, asAccepted);
    if (isMovable) this.mobility = new Mobility();
    // If it comes from another loop, its limits carry on.
    this.openedAt -= quietFor;
    this.requestCount = requests;
    if (requests > 0) this.awaitNextRequest(quietFor);
  }

  /** Keeps it in this loop if the application has stored something on its socket. */
  private anchorIfUsed(): void {
    if (!this.mobility?.mayHaveStored || this.madeSocket === undefined || this.reader === 0) return;
    if (!this.mobility.findsStored(this.madeSocket, this.isSecure)) return;
    this.mobility = undefined;
    if (this.nativeStream() !== 0) anchor(this.nativeStream());
  }

  afterExchange(): void {
    this.anchorIfUsed();
    // A plain socket is made only if a script wants it, but TLS always has one.
    if (this.mobility && this.current === undefined && this.isSecure) this.mobility.mayHaveStored = false;
  }

  /** A request that has been answered may yet be logged, and its client has not gone. */
  private keepAddressIfMoved(): void {
    const stream = this.mobility ? this.nativeStream() : 0;
    if (stream !== 0 && hasMoved(stream)) void (this.socket as unknown as Socket).remoteAddress;
  }

  override get socket(): Transport {
    if (this.mobility) this.mobility.mayHaveStored = true;
    if (this.madeSocket === undefined) {
      // The socket serves later requests too, so it must not keep this one's async context.
      withoutContext(() => {
        const stream = this.bareStream;
        this.bareStream = 0;
        this.madeSocket =
          stream === 0
            ? closedSocket(this.server, !this.refused && !this.hasFailed, this.hasFailed)
            : (this.server[kAdopt](stream) as unknown as Transport);
        // The reader has begun the read. Another would undo a pause.
        (this.madeSocket as unknown as Socket)._readableState.reading = true;
        if (stream !== 0) this.useSocket(this.madeSocket);
        this.onSocketMade(this.current?.finished === true);
      });
    }
    return this.madeSocket as Transport;
  }

  override get highWaterMark(): number {
    return this.madeSocket === undefined ? this.server.highWaterMark : super.highWaterMark;
  }

  private useSocket(socket: Transport): void {
    Object.assign(socket, { server: this.server, setEncoding: refuseEncoding, _httpMessage: this.current ?? null });
    if (this.server.timeout) socket.setTimeout?.(this.server.timeout);

    socket.on('timeout', () => this.onTimeout());
    this.listenTo(socket);
  }

  private onBareEvent(event: StreamEvent, status: ArrayBuffer | number): void {
    // Without a socket, the only Drain is the failure of a write that was held for a run.
    const isFailure = event !== StreamEvent.End;
    const isWatched = isFailure && this.server.listenerCount('clientError') > 0;
    this.hasFailed = isFailure;
    this.keepAddressIfMoved();
    if (!isWatched && this.isIdle) this.destroy();
    else if (isFailure)
      this.socket.destroy(errnoError(status as number, event === StreamEvent.Drain ? 'write' : 'read'));
    else this.socket.push(null);
  }

  protected override scopeOfNextMessage(): Scope {
    // A pipelined request may be read from the end of the one before it, and must inherit nothing from that.
    const outer = execution.scope;
    execution.scope = UNNAMED_SCOPE;
    const scope = openScope('HTTPINCOMINGMESSAGE');
    execution.scope = outer;
    return scope;
  }

  private get lastResponse(): ServerResponse | undefined {
    return this.waiting?.at(-1) ?? this.current;
  }

  private markOf(response: OutgoingMessage): RequestMark | undefined {
    return response[kRare]?.mark ?? this.mark;
  }

  /** A request that could get no answer must not run. */
  private canAnswerAnother(): boolean {
    const last = this.lastResponse;
    if (this.refused || this.madeSocket?.destroyed || this.madeSocket?.writableEnded) return false;
    return last === undefined || !(last._header ? last._last : this.closing && !last.shouldKeepAlive);
  }

  protected override onHead(flags: number, target: string, fields: string): void {
    const { server, madeSocket } = this;
    const canAnswer = this.canAnswerAnother();
    // Until this request has its response. If a script's class or callback throws, no later one may take its place.
    this.refused = true;
    if (!canAnswer) return;
    madeSocket?.[kUseContext]?.(currentContext());
    if (this.socketTimeoutSuspended) madeSocket?.setTimeout(server.timeout || 0);
    this.socketTimeoutSuspended = false;

    const state = server[kState];
    const isShed = (flags & HeadFlag.Shed) !== 0;
    const { Request, Response, wantsSocket } = isShed ? { ...PLAIN_CLASSES, Response: Refusal } : state.classes;
    const request = new Request(wantsSocket ? this.socket : this);
    request[kWire] = this;
    if (!this.describe(request, flags, fields, server)) {
      // A handler must not see a request without the fields that framed it.
      this.stopReader();
      this.onError(
        Object.assign(new Error('Parse Error: Header overflow'), {
          code: 'HPE_HEADER_OVERFLOW',
          reason: 'Header overflow',
        }),
      );
      return;
    }
    request.method = METHODS[flags >> HeadFlag.CodeShift];
    request.url = target;
    if (this.mark !== undefined && this.lastResponse !== undefined) outgoingRare(this.lastResponse).mark = this.mark;
    this.mark = serving.markRequest?.(request.method, target);
    this.mark?.enter();
    request.upgrade = (flags & HeadFlag.Upgrade) !== 0 && !isShed;
    this.upgrade = request.upgrade ? new Upgrade(this, request, this.mark) : undefined;
    if (this.upgrade?.isDeclined === false) {
      if (this.upgrade.begin((flags & HeadFlag.HasBody) !== 0)) this.receiving = request;
      return;
    }

    const response = new Response(request, state.responseOptions);
    this.refused = false;
    response[kOwner] = this;
    this.clientKeepsAlive = (flags & HeadFlag.KeepAlive) !== 0;
    response.shouldKeepAlive = this.clientKeepsAlive && (!this.closing || this.owesMore);
    if (state.uniqueHeaders) outgoingRare(response).uniqueHeaders = state.uniqueHeaders;
    this.requestCount++;
    this.enqueue(response);
    if (onServerRequestStart.hasSubscribers && !isShed)
      onServerRequestStart.publish({ request, response, socket: this.socket, server });

    if (flags & HeadFlag.HasBody) this.receiving = request;
    try {
      if (isShed) shedRequest(this, response, flags);
      else dispatchRequest(this, request, response, flags);
    } finally {
      if (!(flags & HeadFlag.HasBody)) this.endMessage(request);
    }
    if (state.classes === PLAIN_CLASSES && !isShed) state.classes = classesAfter(response);
  }

  get isReading(): boolean {
    return this.reader !== 0;
  }

  leaveHttp(request: IncomingMessage, flowing: boolean | null): Buffer {
    this.upgrade = undefined;
    const rest = this.releaseForUpgrade(flowing);
    this.forget();
    // Responses that are still owed must hear of the end too.
    if (this.current !== undefined) this.socket.once('close', () => this.onSocketClose(true));
    super.endMessage(request);
    return rest;
  }

  protected override onRawListener(): void {
    if (!this.upgrade?.onRawListener()) super.onRawListener();
  }

  /** A handler that was asked for another protocol has taken the raw bytes, as WebSocket middleware does. */
  private get hasLeftHttp(): boolean {
    return this.upgrade?.isDeclined === true && this.receiving === undefined && this.socket.listenerCount('data') > 1;
  }

  protected override feed(chunk: Uint8Array): void {
    if (this.current !== undefined && this.hasLeftHttp) this.stopReader();
    else super.feed(chunk);
  }

  protected override endMessage(request: IncomingMessage): void {
    if (request === this.upgrade?.request) {
      if (!this.upgrade.isDeclined) {
        this.upgrade.finish();
        return;
      }
      // What was sent without waiting for the answer is meant for the other protocol, and a proxy let it by as such.
      this.refused = this.reader !== 0 && native.takeUnread(this.reader).byteLength > 0;
      if (this.refused) this.drain();
    }
    super.endMessage(request);
    if (this.lingering) this.dropInput();
    // A closing server has waited for the rest of a body that was answered early.
    else if (this.draining && this.current === undefined && !this.refused) this.closeWhenSent();
  }

  private enqueue(response: ServerResponse): void {
    if (this.current === undefined) {
      this.giveTurn(response);
      return;
    }
    this.waiting ??= [];
    this.waiting.push(response);
    // Only a further request stops the reading, so that a client which has sent its last is still seen to hang up.
    if (!this.isBackedUp) return;
    this.setPaused(Pause.Responses, true);
    this.whenWritten(ServerConnection.readOnIfClear, this);
  }

  private static readOnIfClear(connection: ServerConnection, error?: Error | null): void {
    // Later, so that the next requests are not handled inside an event of this response.
    if (!error) nextTick(() => connection.isBackedUp || connection.setPaused(Pause.Responses, false));
  }

  private giveTurn(response: ServerResponse): void {
    this.current = response;
    if (this.madeSocket !== undefined) this.madeSocket._httpMessage = response;
    attachWire(response, this);
    if (response._eventsCount > 0 && response.listenerCount('socket') > 0) response.emit('socket', this.socket);
  }

  /** The client sends requests faster than it takes responses. */
  private get isBackedUp(): boolean {
    const waiting = this.waiting ?? [];
    const size = waiting.reduce((sum, response) => sum + response.outputSize, this.unsent);
    return (
      waiting.length >= MOST_WAITING_RESPONSES || (waiting.length > 0 && (this.blocked || size >= this.highWaterMark))
    );
  }

  onBegun(message: OutgoingMessage): void {
    if (this.reader === 0) return;
    const behind = message === this.current ? 0 : (this.waiting?.indexOf(message as ServerResponse) ?? -1) + 1;
    if (behind > 0 || message === this.current) native.responseBegun(this.reader, behind);
  }

  onSent(message: OutgoingMessage): void {
    const response = message as ServerResponse;
    if (response !== this.current) return;
    const request = response.req;
    if (onServerResponseFinish.hasSubscribers && !(response instanceof Refusal)) {
      onServerResponseFinish.publish({ request, response, socket: this.socket, server: this.server });
    }
    if (!request._consuming && !isUntouched(request)) request._dump();
    response[kWire] = undefined;
    this.current = undefined;
    if (this.madeSocket !== undefined) {
      this.madeSocket._httpMessage = null;
      // Corks from after the end must not hold back whatever uses the socket next.
      for (let corks = response[kRare]?.corks ?? 0; corks > 0; corks--) this.madeSocket.uncork();
      this.emitOwedDrain();
    }
    nextTick(closeExchange, response);

    this.markOf(response)?.onAnswered();
    if (response.statusCode === 101) this.stopReader();
    const next = response._last ? undefined : this.waiting?.shift();
    if (serving.active && this.reader !== 0) {
      this.anchorIfUsed();
      this.mobility?.onResponse();
      responseSent(this.reader, response.statusCode | 0, !(next || response._last || this.draining));
    }
    if (next !== undefined) {
      const context = currentContext();
      enterContext(next[kRare]?.context);
      this.giveTurn(next);
      enterContext(context);
      ServerConnection.readOnIfClear(this);
    } else if (response._last || (this.draining && !this.receiving?._consuming)) {
      this.closeWhenSent();
    } else {
      this.awaitNextRequest();
    }
  }

  private closeWhenSent(): void {
    const isPipelining = this.waiting !== undefined && (this.waiting.length > 0 || this.clientKeepsAlive);
    const isSendingMore = this.refused || isPipelining || (this.reader !== 0 && native.hasUnread(this.reader));
    this.refused = true;
    if (isSendingMore && nativeStreamOf(this.socket) !== 0) {
      // A body that a script is reading gets what has arrived of it.
      if (this.receiving?._consuming) afterImmediates(() => this.dropInput());
      else this.stopReader();
      this.lingering = true;
      endAndLinger(this.socket);
    } else if (this.madeSocket === undefined) {
      // A 'finish' listener may still want the peer's address.
      nextTick(() => (this.madeSocket || !this.isIdle ? this.socket.destroySoon() : this.destroy()));
    } else if (typeof this.madeSocket.destroySoon === 'function') {
      this.madeSocket.destroySoon();
    } else {
      this.madeSocket.end();
    }
  }

  private dropInput(): void {
    this.stopReader();
    // The body's reader may have paused the socket, which would then not hear of the client's end.
    this.socket.resume();
  }

  private awaitNextRequest(waited = 0): void {
    const { keepAliveTimeout, keepAliveTimeoutBuffer } = this.server;
    if (!(keepAliveTimeout > 0) || this.reader === 0) return;
    if (this.madeSocket?.timeout) {
      this.madeSocket.setTimeout(0);
      this.socketTimeoutSuspended = true;
    }
    this.readWhenIdle = this.receiving === undefined ? -1 : this.bytesSoFar;
    // Longer than the client was told, so that it gives up first.
    const timeout = keepAliveTimeout + (keepAliveTimeoutBuffer >= 0 ? keepAliveTimeoutBuffer : 1000);
    this.server[kState].idleSweeper.count(this, timeout, waited);
  }

  onSweep(): void {
    if (this.mobility?.onSweep()) this.anchorIfUsed();
  }

  onIdleTimeout(): void {
    const hasStalled = this.current === undefined && this.receiving && this.bytesSoFar === this.readWhenIdle;
    if (!this.isIdle && !hasStalled) {
      // A body may still be arriving for a request that has its response.
      if (this.current === undefined) this.awaitNextRequest();
    } else if (this.madeSocket === undefined && this.server.listenerCount('timeout') === 0) {
      this.destroy();
    } else {
      this.socket.emit('timeout');
    }
  }

  private onTimeout(): void {
    if (this.reader === 0) return;
    const { socket } = this;
    const heard = [this.receiving, this.current, this.server].map((emitter) => emitter?.emit('timeout', socket));
    if (!heard.includes(true)) socket.destroy();
  }

  checkDeadlines(time: number): void {
    this.checkSending(time);
    this.checkReceiving(time);
  }

  private checkSending(time: number): void {
    this.confirm();
    const { madeSocket: socket, server } = this;
    if (socket === undefined || !(this.unsent > 0 || socket.writableEnded) || !(server.sendTimeout > 0)) {
      this.sendWatch = undefined;
      return;
    }
    this.sendWatch ??= new SendWatch();
    if (this.sendWatch.stalledFor(socket, time) > server.sendTimeout) socket.destroy(ERR_HTTP_SEND_TIMEOUT());
  }

  /** Refuses a request that has taken too long to arrive. */
  private checkReceiving(time: number): void {
    const { headersTimeout, requestTimeout } = this.server;
    if (this.reader === 0) return;
    const messageAge = native.messageAge(this.reader);
    const isSilent = messageAge < 0 && this.requestCount === 0;
    const age = isSilent ? time - this.openedAt : messageAge;
    const isHeadLate = headersTimeout > 0 && age > headersTimeout && (isSilent || native.inHead(this.reader));
    if (!isHeadLate && !(requestTimeout > 0 && age > requestTimeout)) return;
    this.stopReader();
    this.onError(ERR_HTTP_REQUEST_TIMEOUT());
  }

  protected override onError(error: Error & { code?: string }, isParseError = false): void {
    const { socket } = this;
    if (isParseError && (this.lingering || this.hasLeftHttp)) {
      this.stopReader();
      return;
    }
    // What destroy() was given comes back as an 'error' event.
    if (error === this.reported) return;
    this.reported = error;
    // An HTTP answer would land in the middle of the new protocol.
    if (!this.upgrade?.isAnnounced) {
      if (this.server.emit('clientError', error, socket)) return;
      if (socket.writable && !this.current?._headerSent) socket.write(answerToClientError(error));
    }
    socket.destroy(error);
  }

  protected override onCorkedLost(): void {
    // Now, or the writes that are refused from here on would be called back first.
    if (!this.blocked) this.abandonWrites();
  }

  protected override onSocketEnd(): void {
    this.keepAddressIfMoved();
    if (this.reader !== 0) native.finish(this.reader);
    const last = this.lastResponse;
    if (this.server.httpAllowHalfOpen && last !== undefined) last._last = true;
    else if (!this.socket.destroyed) this.socket.end();
  }

  protected override onSocketClose(wasUpgraded = false): void {
    const unanswered = this.current === undefined ? (this.waiting ?? []) : [this.current, ...(this.waiting ?? [])];
    this.stopReader();
    this.forget();
    this.current = this.waiting = undefined;
    this.upgrade?.onSocketClose();
    for (const { req: request } of unanswered) {
      abortSignalOf(request);
      // The requests before an upgrade are whole, and can still be read.
      if (!wasUpgraded) request.destroy(connectionReset('aborted'));
    }
    for (const response of unanswered) {
      if (response._headerSent) this.markOf(response)?.onAnswered();
      else this.markOf(response)?.onAbandoned();
      emitClose(response);
    }
  }

  private forget(): void {
    this.server[kState].connections.delete(this);
  }

  get isIdle(): boolean {
    if (this.current !== undefined || (this.reader !== 0 && native.messageAge(this.reader) >= 0)) return false;
    return this.confirm() || this.madeSocket?.destroyed === true;
  }

  private get bytesSoFar(): number {
    const stream = this.nativeStream();
    return stream === 0
      ? ((this.madeSocket as unknown as Socket | undefined)?.bytesRead ?? Number.NaN)
      : bytesRead(stream);
  }

  get isAbandoned(): boolean {
    const request = this.receiving;
    if (this.current !== undefined || request?.readableFlowing !== false) return false;
    return request.listenerCount('data') + request.listenerCount('readable') === 0 && this.confirm();
  }

  get unreadBytes(): number {
    const stream = this.nativeStream();
    return stream === 0 ? 0 : unreadBytes(descriptor(stream));
  }

  /** Bytes that arrived before it began to close are still unparsed, and may be a pipelined request. */
  private get owesMore(): boolean {
    const stream = this.nativeStream();
    if (this.draining || stream === 0 || this.reader === 0 || bytesRead(stream) > this.arrived) return false;
    return native.hasUnread(this.reader) || this.unreadBytes > 0;
  }

  /** For server.close(). */
  drain(): void {
    this.draining = true;
    this.askToClose();
    // Only the end of the last response is left, which the client has been slow to take.
    if (this.current === undefined && this.blocked) this.closeWhenSent();
  }

  /** Unlike drain(), this ends the connection only after a response that said so. */
  askToClose(): void {
    const stream = this.closing || this.draining ? 0 : this.nativeStream();
    if (stream !== 0) this.arrived = bytesRead(stream) + this.unreadBytes;
    this.closing = true;
    const last = this.lastResponse;
    if (last !== undefined && !last._header && !this.owesMore) last.shouldKeepAlive = false;
  }

  destroy(): void {
    if (this.madeSocket !== undefined || !this.isIdle) {
      this.socket.destroy();
    } else if (this.bareStream !== 0) {
      // The stream first, which spares the reader from handing it back.
      close(this.bareStream);
      this.bareStream = 0;
      this.stopReader();
      this.forget();
      this.server[kRelease]();
    }
  }
}
