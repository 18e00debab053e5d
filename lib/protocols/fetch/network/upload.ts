// Sends a request's body, and holds it to its Content-Length.

import { enterContext } from '../../../core/loop/context';
import { encodeUtf8 } from '../../../core/text/encoding';
import { isUint8Array } from '../../../core/util/types';
import type { ChunkSink } from '../../../streams/web/direct';
import { type Body, partsInMemory, streamOf } from '../body/body';
import { concat, streams } from '../body/bytes';
import { RequestLengthError } from './errors';
import type { FetchExchange } from './exchange';

/** The whole body, if it is in memory. */
export function piecesOf({ content }: Body): readonly (string | Uint8Array)[] | undefined {
  if (content === undefined) return undefined;
  return typeof content === 'string' || content instanceof Uint8Array ? [content] : partsInMemory(content);
}

export interface Outlet {
  /** Returns whether there is room for more. If not, it calls resume() when there is. */
  writeChunk(chunk: Uint8Array): boolean;
  endBody(): void;
}

export class Upload implements ChunkSink {
  private readonly draining;
  /** The script still has the chunks, and may fill them again while they wait to be sent. */
  private readonly mustCopy: boolean;
  private sent = 0;

  constructor(
    private readonly exchange: FetchExchange,
    private readonly outlet: Outlet,
  ) {
    const body = exchange.body as Body;
    const stream = body.content === undefined ? body.stream : streamOf(body.content);
    this.mustCopy = !streams().isByteStream(stream);
    this.draining = streams().drain(stream, this);
  }

  resume(): void {
    const outer = this.exchange.enter();
    this.draining.resume();
    enterContext(outer);
  }

  cancel(reason: unknown): void {
    this.draining.cancel(reason);
  }

  chunk(given: unknown): boolean {
    const { exchange } = this;
    const chunk = typeof given === 'string' ? encodeUtf8(given) : given;
    if (!isUint8Array(chunk)) return this.refuse(new TypeError('Received non-Uint8Array chunk'));
    if (chunk.length === 0) return true;
    this.sent += chunk.length;
    if (this.sent > (exchange.head.contentLength ?? this.sent)) return this.refuse(new RequestLengthError());
    const outer = exchange.enter();
    const hasRoom = this.outlet.writeChunk(this.mustCopy && chunk === given ? concat([chunk]) : chunk);
    exchange.onChunkSent(chunk);
    enterContext(outer);
    return hasRoom;
  }

  close(): void {
    const { exchange } = this;
    if (this.sent !== (exchange.head.contentLength ?? this.sent)) {
      exchange.fail(new RequestLengthError());
      return;
    }
    const outer = exchange.enter();
    this.outlet.endBody();
    exchange.onSent();
    enterContext(outer);
  }

  error(reason: unknown): void {
    this.exchange.fail(reason);
  }

  private refuse(error: Error): false {
    this.exchange.fail(error);
    return false;
  }
}
