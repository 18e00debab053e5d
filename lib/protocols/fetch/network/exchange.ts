// One request on gyre's own connections, whichever version of HTTP they speak.

import { Buffer, FastBuffer } from '../../../core/buffer/buffer';
import { DOMException } from '../../../core/errors/dom-exception';
import { type AsyncContext, captureContext, currentContext, enterContext } from '../../../core/loop/context';
import type { URL } from '../../../core/url/url';
import { type Body, lengthOf } from '../body/body';
import type { OwnBytes } from '../body/bytes';
import type { HeaderList } from '../header-list';
import { listFields } from '../request-fields';
import type { RequestState } from '../request-state';
import * as channels from './channels';
import { RequestLengthError } from './errors';
import { addField, OutgoingHead } from './outgoing';
import { currentPool } from './pool';
import type { Receiver, Transfer } from './transfer';

/** A connection, a stream of one, or an attempt to connect. */
export interface Carrier {
  resume(): void;
  /** The exchange has ended early, and is to hear nothing more. */
  drop(reason: unknown): void;
}

const EXPECT_A_BODY = ['POST', 'PUT', 'PATCH', 'QUERY', 'PROPFIND', 'PROPPATCH'];

const toBuffers = (fields: string[]) => fields.map((text) => Buffer.from(text, 'latin1'));

export class FetchExchange implements Transfer {
  readonly head: OutgoingHead;
  readonly url: URL;
  /** Undefined if it is known to be empty. */
  body: Body | undefined;
  carrier: Carrier | undefined = undefined;
  hasResponse = false;
  private readonly context: AsyncContext = captureContext();
  private wasRepeated = false;

  constructor(
    request: RequestState,
    /** Undefined once the exchange is over. */
    private receiver: Receiver | undefined,
    private readonly needsNewConnection: boolean,
  ) {
    this.url = request.url;
    this.body = request.body;
    this.head = new OutgoingHead(request.method, request.url);
    listFields(request, this.head, addField);
  }

  /** Whether anything wants the fields of the response as they came. */
  static get isTraced(): boolean {
    return channels.onHeaders.hasSubscribers || channels.onTrailers.hasSubscribers;
  }

  /** The Content-Length of a request with no body. */
  get emptyLength(): 0 | null {
    return EXPECT_A_BODY.includes(this.head.method) ? 0 : null;
  }

  /** False if its body is a stream, or it has been sent twice. */
  get isRepeatable(): boolean {
    return !this.wasRepeated && (this.body === undefined || this.body.content !== undefined);
  }

  start(): void {
    const { head, body } = this;
    const length = body?.content === undefined ? undefined : lengthOf(body.content);
    if (body === undefined || length === 0) {
      this.body = undefined;
      head.contentLength = this.emptyLength;
    } else if (length !== undefined) {
      if ((head.contentLength ?? length) !== length) throw new RequestLengthError();
      head.contentLength = length;
    }
    if (channels.onCreate.hasSubscribers) channels.onCreate.publish({ request: head });
    if (this.receiver !== undefined) currentPool().send(this, this.needsNewConnection);
  }

  resume(): void {
    this.carrier?.resume();
  }

  abort(reason: unknown): void {
    if (this.receiver === undefined) return;
    this.receiver = undefined;
    this.breakOff(reason ?? new DOMException('The operation was aborted.', 'AbortError'));
  }

  /** Enters the request's async context, and returns the one to go back to. A connection has none of its own. */
  enter(): AsyncContext {
    const outer = currentContext();
    enterContext(this.context);
    return outer;
  }

  onSending(socket: object, headers: string): void {
    channels.onSendHeaders.publish({ request: this.head, headers, socket });
  }

  onChunkSent(chunk: string | Uint8Array): void {
    if (!channels.onBodyChunkSent.hasSubscribers) return;
    // Here and in onData(), a copy: the subscriber may keep what fetch goes on to free.
    const copy = typeof chunk === 'string' ? chunk : new FastBuffer(chunk);
    channels.onBodyChunkSent.publish({ request: this.head, chunk: copy });
  }

  onSent(): void {
    if (channels.onBodySent.hasSubscribers) channels.onBodySent.publish({ request: this.head });
  }

  /** `raw` is given if `isTraced`, here and in onEnd(). */
  onHead(
    statusCode: number,
    statusText: string,
    headers: HeaderList,
    raw: string[] | undefined,
    isWhole = false,
  ): void {
    this.hasResponse = true;
    if (raw !== undefined)
      channels.onHeaders.publish({ request: this.head, response: { statusCode, statusText, headers: toBuffers(raw) } });
    this.receiver?.onHead(statusCode, statusText, headers, isWhole);
  }

  onData(bytes: OwnBytes, isLast: boolean): boolean {
    if (channels.onBodyChunkReceived.hasSubscribers)
      channels.onBodyChunkReceived.publish({ request: this.head, chunk: new FastBuffer(bytes) });
    return this.receiver?.onData(bytes, isLast) ?? true;
  }

  onEnd(isFramed: boolean, raw: string[] | undefined): void {
    const { receiver } = this;
    if (receiver === undefined) return;
    this.receiver = this.carrier = undefined;
    this.head.completed = true;
    if (raw !== undefined) channels.onTrailers.publish({ request: this.head, trailers: toBuffers(raw) });
    receiver.onEnd(isFramed);
  }

  fail(error: unknown): void {
    const { receiver } = this;
    if (receiver === undefined) return;
    this.receiver = undefined;
    const outer = this.enter();
    this.breakOff(error);
    receiver.onError(error);
    enterContext(outer);
  }

  /** For when the server did nothing with the request, or may do it twice. It is sent again once, if its body can be. */
  repeatOrFail(error: unknown): void {
    if (this.hasResponse || !this.isRepeatable) {
      this.fail(error);
      return;
    }
    this.wasRepeated = true;
    this.leaveCarrier(error);
    const outer = this.enter();
    if (this.receiver !== undefined) currentPool().send(this, true);
    enterContext(outer);
  }

  private leaveCarrier(reason: unknown): void {
    const { carrier } = this;
    this.carrier = undefined;
    carrier?.drop(reason);
  }

  private breakOff(error: unknown): void {
    const outer = this.enter();
    this.leaveCarrier(error);
    this.head.aborted = true;
    if (channels.onError.hasSubscribers) channels.onError.publish({ request: this.head, error });
    enterContext(outer);
  }
}
