// The bodies of recent requests, which a client asks for after their events.

import { Buffer } from '../../../core/buffer/buffer';

const MOST_REQUESTS = 10_000;

export class Body {
  chunks: Buffer[] = [];
  size = 0;
  isText = false;
  isFinished = false;
  /** It outgrew its limit, and nothing of it is kept. */
  isDropped = false;

  whole(): Buffer {
    if (this.isDropped) throw new Error('The body was too large to keep');
    return Buffer.concat(this.chunks);
  }
}

export interface Exchange {
  request: Body;
  response: Body;
  /** The client gets the response's bytes as they come. */
  isStreaming: boolean;
}

/** The oldest requests give way. */
export class Recording {
  readonly exchanges = new Map<unknown, Exchange>();
  #size = 0;

  constructor(
    readonly mostBytes: number,
    readonly mostBodyBytes: number,
  ) {}

  begin(id: string): Exchange {
    this.#remove(id);
    const exchange = { request: new Body(), response: new Body(), isStreaming: false };
    this.exchanges.set(id, exchange);
    this.#trim();
    return exchange;
  }

  find(id: unknown): Exchange {
    const exchange = this.exchanges.get(id);
    if (!exchange) throw new Error('Request not found');
    return exchange;
  }

  append(body: Body, bytes: Uint8Array): void {
    if (body.isDropped) return;
    if (body.size + bytes.length > this.mostBodyBytes) {
      this.#size -= body.size;
      Object.assign(body, { chunks: [], size: 0, isDropped: true });
      return;
    }
    body.chunks.push(Buffer.from(bytes));
    body.size += bytes.length;
    this.#size += bytes.length;
    this.#trim();
  }

  #trim(): void {
    for (const id of this.exchanges.keys()) {
      if (this.#size <= this.mostBytes && this.exchanges.size <= MOST_REQUESTS) return;
      this.#remove(id);
    }
  }

  #remove(id: unknown): void {
    const exchange = this.exchanges.get(id);
    if (exchange) this.#size -= exchange.request.size + exchange.response.size;
    this.exchanges.delete(id);
  }
}
