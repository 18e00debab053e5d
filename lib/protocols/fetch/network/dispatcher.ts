// One request through a dispatcher of the undici package, such as a MockAgent or a ProxyAgent.

import { FastBuffer } from '../../../core/buffer/buffer';
import { DOMException } from '../../../core/errors/dom-exception';
import { captureContext, currentContext, enterContext } from '../../../core/loop/context';
import { encodeUtf8 } from '../../../core/text/encoding';
import { isUint8Array } from '../../../core/util/types';
import { type Body, lengthOf, streamOf } from '../body/body';
import { concat } from '../body/bytes';
import { HeaderList } from '../header-list';
import { listFields } from '../request-fields';
import type { RequestState } from '../request-state';
import { targetOf } from '../urls';
import { RequestLengthError } from './errors';
import type { Receiver, Transfer } from './transfer';

export interface Dispatcher {
  isMockActive?: boolean;
  dispatch(options: object, handler: object): boolean;
}

interface Controller {
  abort(reason: unknown): void;
  pause(): void;
  resume(): void;
}

type Fields = Record<string, string | string[] | undefined>;

/** Copies, as the script may fill a chunk again while it waits to be sent. */
async function* chunksOf(body: Body): AsyncGenerator<unknown> {
  for await (const chunk of body.content === undefined ? body.stream : streamOf(body.content))
    yield isUint8Array(chunk) ? concat([chunk]) : chunk;
}

/** What is in memory goes as it is, so that a dispatcher can send it again. */
function sendable(body: Body | undefined): unknown {
  const content = body?.content;
  if (content instanceof Uint8Array) return new FastBuffer(content.buffer);
  if (typeof content === 'string') return content;
  return body === undefined ? null : chunksOf(body);
}

function optionsFor(request: RequestState, forMock: boolean): object {
  const { url, method, body } = request;
  const headers: Record<string, string> = {};
  const length = body?.content === undefined ? undefined : lengthOf(body.content);
  listFields(request, headers, (_, key, name, value) => {
    if (key !== 'content-length' || length === undefined) Object.defineProperty(headers, name, plain(value));
    else if (length > 0 && Number(value) !== length) throw new RequestLengthError();
  });
  if (length !== undefined) headers['content-length'] = `${length}`;
  else if (body === undefined && (method === 'POST' || method === 'PUT') && !request.headers.get('content-length'))
    headers['content-length'] = '0';
  const options = {
    path: targetOf(url),
    origin: url.origin,
    method,
    body: sendable(body),
    headers,
    maxRedirections: 0,
  };
  if (!forMock || body === undefined) return options;
  // A mock matches what the script gave, and sends the other if it lets the request through.
  return { ...options, body: body.form ?? body.content ?? body.stream, __mockAgentBodyForDispatch: options.body };
}

// A header may be named __proto__.
const plain = (value: string) => ({ value, enumerable: true, writable: true, configurable: true });

export class Dispatch implements Transfer {
  private readonly context = captureContext();
  private controller: Controller | undefined = undefined;
  private abortion: { reason: unknown } | undefined = undefined;
  private isPaused = false;

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly request: RequestState,
    /** Undefined once the transfer is over. */
    private receiver: Receiver | undefined,
  ) {}

  start(): void {
    this.dispatcher.dispatch(optionsFor(this.request, Boolean(this.dispatcher.isMockActive)), {
      onRequestStart: (controller: Controller) => {
        this.controller = controller;
        if (this.abortion !== undefined) controller.abort(this.abortion.reason);
      },
      onResponseStart: (_: Controller, status: number, fields: Fields, statusText = '') => {
        if (status < 200) return;
        const headers = new HeaderList();
        for (const [name, value] of Object.entries(fields))
          for (const each of [value ?? []].flat()) headers.appendReceived(name, `${each}`);
        this.tell((receiver) => receiver.onHead(status, statusText, headers));
      },
      onResponseData: (controller: Controller, chunk: Uint8Array | string) =>
        this.tell((receiver) => {
          if (receiver.onData(typeof chunk === 'string' ? encodeUtf8(chunk) : concat([chunk]), false)) return;
          this.controller = controller;
          this.isPaused = true;
          controller.pause();
        }),
      onResponseEnd: () => this.tell((receiver) => receiver.onEnd(true), true),
      onResponseError: (_: Controller, error: unknown) => this.tell((receiver) => receiver.onError(error), true),
    });
  }

  resume(): void {
    if (!this.isPaused || this.receiver === undefined) return;
    this.isPaused = false;
    this.controller?.resume();
  }

  abort(reason: unknown): void {
    if (this.receiver === undefined) return;
    this.receiver = undefined;
    const error = reason ?? new DOMException('The operation was aborted.', 'AbortError');
    if (this.controller === undefined) this.abortion = { reason: error };
    else this.controller.abort(error);
  }

  private tell(message: (receiver: Receiver) => void, isLast = false): void {
    const { receiver } = this;
    if (receiver === undefined) return;
    if (isLast) this.receiver = undefined;
    const outer = currentContext();
    enterContext(this.context);
    message(receiver);
    enterContext(outer);
  }
}
