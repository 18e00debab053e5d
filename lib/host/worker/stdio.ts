// A worker's standard streams, which run over the link to its parent.

import { Buffer, FastBuffer } from '../../core/buffer/buffer';
import type { Endpoint } from '../../core/messaging/endpoint';
import { Readable } from '../../streams/node/readable';
import { Writable } from '../../streams/node/writable';
import type { Notice, StreamNumber } from './protocol';

type Done = (error?: Error | null) => void;
type Chunk = string | Uint8Array;

// How far a writer may get ahead of its reader. Below this, a write needs no answer.
const WINDOW = 64 * 1024;

const toBytes = (chunk: Chunk, encoding: BufferEncoding) =>
  typeof chunk === 'string' ? Buffer.from(chunk, encoding) : chunk;

function toMessage(chunk: Chunk, encoding: BufferEncoding): Chunk {
  if (typeof chunk === 'string' && encoding === 'utf8') return chunk;
  const bytes = toBytes(chunk, encoding);
  // Cloning a view copies its whole buffer, which may be the pool.
  return bytes.length === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
}

/** One side of the link. It is referenced while a stream waits for the other side. */
export class StdioLink {
  readonly #readers: (Readable | undefined)[] = [];
  /** By stream, how much has been sent or received since the last 'drain'. */
  readonly #unacknowledged = [0, 0, 0];
  readonly #blocked = new Map<StreamNumber, Done>();
  #isReadingInput = false;
  #isEnding = false;

  constructor(
    readonly control: Endpoint,
    /** False for the parent, whom the worker itself keeps running. */
    readonly holdsLoop: boolean,
  ) {}

  writable(stream: StreamNumber): Writable {
    return new Writable({
      decodeStrings: false,
      write: (chunk: Chunk, encoding: BufferEncoding, done: Done) =>
        this.#send(stream, toMessage(chunk, encoding), done),
      writev: (pieces, done: Done) => {
        const all = Buffer.concat(
          pieces.map(({ chunk, encoding }) => toBytes(chunk as Chunk, encoding as BufferEncoding)),
        );
        this.#send(stream, toMessage(all, 'utf8'), done);
      },
      final: (done: Done) => {
        this.#post({ kind: 'data', stream, chunk: null });
        done();
      },
    });
  }

  /** Made on first use, which may be the arrival of data. */
  readable(stream: StreamNumber): Readable {
    this.#readers[stream] ??= new Readable({
      read: () => {
        this.#isReadingInput = stream === 0;
        this.#reviewHold();
        if (this.#unacknowledged[stream] < WINDOW) return;
        this.#unacknowledged[stream] = 0;
        this.#post({ kind: 'drain', stream });
      },
    });
    return this.#readers[stream];
  }

  receive(notice: Notice & { kind: 'data' | 'drain' }): void {
    const { stream } = notice;
    if (notice.kind === 'drain') {
      this.#unblock(stream);
      return;
    }
    const { chunk } = notice;
    this.#unacknowledged[stream] += chunk?.length ?? 0;
    if (stream === 0) this.#isReadingInput = false;
    this.#reviewHold();
    this.readable(stream).push(chunk instanceof Uint8Array ? new FastBuffer(chunk.buffer as ArrayBuffer) : chunk);
  }

  /** Sends all that is waiting, and from now on waits for nothing. */
  flush(): void {
    this.#isEnding = true;
    for (const stream of [...this.#blocked.keys()]) this.#unblock(stream);
  }

  /** For the parent, once the worker has gone. */
  finish(): void {
    this.flush();
    this.readable(1).push(null);
    this.readable(2).push(null);
  }

  #send(stream: StreamNumber, chunk: Chunk, done: Done): void {
    if (chunk.length > 0) this.#post({ kind: 'data', stream, chunk });
    this.#unacknowledged[stream] += chunk.length;
    if (this.#unacknowledged[stream] < WINDOW || this.#isEnding) {
      done();
      return;
    }
    this.#blocked.set(stream, done);
    this.#reviewHold();
  }

  #unblock(stream: StreamNumber): void {
    const done = this.#blocked.get(stream);
    this.#blocked.delete(stream);
    this.#unacknowledged[stream] = 0;
    this.#reviewHold();
    done?.();
  }

  #post(notice: Notice): void {
    this.control.post(notice);
  }

  #reviewHold(): void {
    if (this.holdsLoop) this.control.setReferenced(this.#isReadingInput || this.#blocked.size > 0);
  }
}
