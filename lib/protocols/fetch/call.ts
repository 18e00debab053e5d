// One call of fetch(): its redirects, its promise, and the way from the network to the response's body.

import type { AbortWatcher, Watch } from '../../core/events/abort-state';
import { lazy } from '../../core/library/lazy';
import { now } from '../../core/loop/clock';
import { setImmediate } from '../../core/loop/immediates';
import { Body } from './body/body';
import { free, type OwnBytes } from './body/bytes';
import type { Decoder, Sink } from './body/decoder';
import { Inflow, type Producer } from './body/inflow';
import type { HeaderList } from './header-list';
import { FetchExchange } from './network/exchange';
import { globalDispatcher } from './network/global-dispatcher';
import type { Receiver, Transfer } from './network/transfer';
import type { RequestState } from './request-state';
import { hasNoBody, isRedirect, type Response, ResponseState, responseOver } from './response';
import { Timing } from './timing';
import { hasBadPort, isHttp } from './urls';

const dispatchers = lazy(() => require(import('./network/dispatcher')));
const decoding = lazy(() => require(import('./body/decoder')));
const redirects = lazy(() => require(import('./redirect')));
const localUrls = lazy(() => require(import('./local-urls')));
const integrity = lazy(() => require(import('./integrity')));

const abandonedBodies = lazy(() => new FinalizationRegistry<Call>((call) => call.cancel(undefined)));

/** An error that is made in a reaction gets the stack of the async functions that await it. */
async function failure(cause: unknown): Promise<never> {
  // These let the promise of fetch() subscribe first.
  await undefined;
  await undefined;
  throw new TypeError('fetch failed', { cause });
}

export class Call implements Receiver, Sink, Producer, AbortWatcher {
  readonly serial = 0;
  private watch: Watch | undefined = undefined;
  private transfer: Transfer | undefined = undefined;
  private decoders: Decoder[] | undefined = undefined;
  private readonly timing = new Timing();
  private redirects = 0;
  private wasMisdirected = false;
  /** The response under way is not the one for the script. */
  private isSkipping = false;
  private isOver = false;
  private hasAllArrived = false;
  /** Held weakly while no script waits for it, so that a body that is dropped unread frees its connection. */
  private inflow: Inflow | undefined = undefined;
  private weakInflow: WeakRef<Inflow> | undefined = undefined;

  constructor(
    private readonly request: RequestState,
    /** Both are dropped once used, as they hold the response. */
    private resolve: ((response: Response | Promise<never>) => void) | undefined,
    private reject: ((reason: unknown) => void) | undefined,
  ) {}

  start(): void {
    const { signal, body } = this.request;
    if (signal?.aborted) {
      this.onAbort();
      return;
    }
    this.watch = signal?.watch(this);
    // A write that is aborted in the same breath is never sent.
    if (signal !== undefined && (body !== undefined || this.request.method !== 'GET'))
      Promise.resolve().then(() => this.send());
    else this.send();
  }

  private send(): void {
    if (this.isOver) return;
    const { request } = this;
    try {
      if (!isHttp(request.url)) {
        this.respond(localUrls().fetchLocally(request));
        if (request.integrity === '') this.stop();
        return;
      }
      if (hasBadPort(request.url)) throw new Error('bad port');
      const dispatcher = request.dispatcher ?? globalDispatcher();
      this.transfer =
        dispatcher === undefined
          ? new FetchExchange(request, this, this.wasMisdirected)
          : new (dispatchers().Dispatch)(dispatcher, request, this);
      this.transfer.start();
    } catch (error) {
      this.fail(error);
    }
  }

  /** Waits a turn, in which the rest of a short response frees its connection for the next request. */
  private sendAgain(): void {
    this.isSkipping = true;
    setImmediate(() => {
      this.transfer?.abort(undefined);
      this.isSkipping = false;
      this.send();
    });
  }

  onHead(status: number, statusText: string, headers: HeaderList, isWhole = false): void {
    const { request } = this;
    this.timing.responseStart = now();
    try {
      if (status >= 300 && this.asksAgain(status, headers)) {
        this.sendAgain();
        return;
      }
      let body: Body | undefined;
      if (request.method !== 'HEAD' && !hasNoBody(status)) {
        const coding = headers.get('content-encoding');
        if (coding !== undefined) this.decodeWith(decoding().decodersFor(coding, this));
        this.inflow = new Inflow(
          this,
          request.signal,
          coding === undefined ? Number(headers.get('content-length')) : 0,
        );
        body = new Body(this.inflow);
      }
      this.timing.status = status;
      this.respond(new ResponseState(status, statusText, headers, body));
      if (!isWhole && this.inflow?.hasConsumer === false) this.holdWeakly(this.inflow);
    } catch (error) {
      this.fail(error);
    }
  }

  /** Changes the request if it is to be sent again. */
  private asksAgain(status: number, headers: HeaderList): boolean {
    const { request } = this;
    if (status === 407) throw new Error('proxy authentication required');
    if (status === 421 && !this.wasMisdirected && (request.body === undefined || request.body.content !== undefined)) {
      this.wasMisdirected = true;
      return true;
    }
    if (!isRedirect(status) || request.redirect === 'manual') return false;
    if (request.redirect === 'error') throw new Error('unexpected redirect');
    const location = headers.get('location');
    if (location === undefined) return false;
    this.timing.onRedirect(request.url);
    redirects().followRedirect(request, this.redirects++, status, location, headers.get('referrer-policy'));
    return true;
  }

  private decodeWith(decoders: Decoder[]): void {
    if (decoders.length === 0) return;
    this.decoders = decoders;
    decoders[decoders.length - 1].source = this.transfer;
  }

  private respond(response: ResponseState): void {
    const { request } = this;
    const firstUrl = this.timing.firstUrl ?? request.url;
    const isForeign = this.redirects > 0 && request.mode === 'cors' && request.url.origin !== firstUrl.origin;
    response.type = isForeign ? 'cors' : 'basic';
    response.url = request.url;
    response.redirected = this.redirects > 0;
    response.headers.isImmutable = true;
    if (request.integrity === '') this.settle(response);
    else this.checkIntegrity(response);
  }

  private settle(response: ResponseState | Promise<never>): void {
    const { resolve } = this;
    this.resolve = this.reject = undefined;
    resolve?.(response instanceof ResponseState ? responseOver(response) : response);
  }

  private checkIntegrity(response: ResponseState): void {
    if (response.body === undefined) throw new Error('integrity cannot be checked on a response with no body');
    response.body.collect({
      onBytes: (bytes) => {
        if (!integrity().matchesIntegrity(bytes, this.request.integrity)) {
          this.fail(new Error('integrity mismatch'));
          return;
        }
        response.body = new Body(bytes);
        this.settle(response);
        this.stop();
      },
      onError: (error) => this.fail(error),
    });
  }

  onData(chunk: OwnBytes, isLast: boolean): boolean {
    if (this.isSkipping) return true;
    this.timing.encodedSize += chunk.length;
    this.hasAllArrived = isLast;
    return this.decoders === undefined ? this.push(chunk) : this.decoders[this.decoders.length - 1].push(chunk);
  }

  onEnd(isFramed: boolean): void {
    if (this.isSkipping) return;
    if (this.decoders === undefined) this.end();
    else this.decoders[this.decoders.length - 1].end(isFramed);
  }

  onError(error: unknown): void {
    if (!this.isSkipping) this.fail(error);
  }

  push(chunk: OwnBytes): boolean {
    const inflow = this.inflow ?? this.weakInflow?.deref();
    if (inflow === undefined) return true;
    this.timing.decodedSize += chunk.length;
    const hasRoom = inflow.push(chunk);
    if (!hasRoom || !(this.hasAllArrived || inflow.hasConsumer)) this.holdWeakly(inflow);
    return hasRoom;
  }

  end(): void {
    const inflow = this.stop();
    const sent = this.request.body?.content;
    if (sent instanceof Uint8Array && this.transfer instanceof FetchExchange) free(sent);
    this.timing.report(this.request.url);
    inflow?.end();
  }

  fail(cause: unknown): void {
    if (this.resolve !== undefined) this.settle(failure(cause));
    this.breakOff(cause)?.fail(new TypeError('terminated', { cause }));
  }

  resume(inflow: Inflow): void {
    if (this.isOver) return;
    this.inflow = inflow;
    (this.decoders?.[0] ?? this.transfer)?.resume();
  }

  cancel(reason: unknown): void {
    this.breakOff(reason);
  }

  onAbort(): void {
    const reason = this.request.signal?.reason;
    this.reject?.(reason);
    this.resolve = this.reject = undefined;
    this.breakOff(reason)?.fail(reason);
  }

  private holdWeakly(inflow: Inflow): void {
    this.inflow = undefined;
    if (this.weakInflow !== undefined) return;
    this.weakInflow = new WeakRef(inflow);
    abandonedBodies().register(inflow, this);
  }

  /** Returns the body that was being filled. */
  private stop(): Inflow | undefined {
    const inflow = this.inflow ?? this.weakInflow?.deref();
    this.isOver = true;
    this.watch?.stop();
    this.watch = this.inflow = this.weakInflow = undefined;
    return inflow;
  }

  private breakOff(reason: unknown): Inflow | undefined {
    if (this.isOver) return undefined;
    const inflow = this.stop();
    for (const decoder of this.decoders ?? []) decoder.close();
    this.transfer?.abort(reason);
    this.request.body?.cancel(reason);
    return inflow;
  }
}
