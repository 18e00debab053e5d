import { Buffer } from '../../../core/buffer/buffer';

/** Strings or bytes that go out in one write. */
export class Batch {
  #text = '';
  #pieces: Uint8Array[] = [];
  /** In bytes. */
  size = 0;
  /** Once a write of it has begun, nothing more joins it. */
  isSealed = false;
  next: Batch | undefined;

  add(data: string | Uint8Array, size: number): void {
    if (typeof data === 'string') this.#text += data;
    else this.#pieces.push(data);
    this.size += size;
  }

  get data(): string | Uint8Array {
    if (this.#pieces.length > 1) this.#pieces = [Buffer.concat(this.#pieces)];
    return this.#pieces[0] ?? this.#text;
  }

  /** Drops the first bytes. */
  consume(count: number): void {
    if (count >= this.size) {
      this.size = 0;
      return;
    }
    const { data } = this;
    if (typeof data !== 'string') {
      this.#pieces = [data.subarray(count)];
      this.size -= count;
      return;
    }
    // Text resumes at the start of a character that was cut.
    const bytes = Buffer.from(data);
    let start = count;
    while ((bytes[start] & 0xc0) === 0x80) start--;
    this.#text = bytes.toString('utf8', start);
    this.size = bytes.length - start;
  }
}

/** What a Utf8Stream has yet to write, in batches of a bounded size. */
export class Backlog {
  readonly #batchSize: number;
  #first: Batch | undefined;
  #last: Batch | undefined;
  /** In bytes. */
  size = 0;

  constructor(batchSize: number) {
    this.#batchSize = batchSize;
  }

  add(data: string | Uint8Array, size: number): void {
    if (!this.#last || this.#last.isSealed || this.#last.size + size > this.#batchSize) {
      const batch = new Batch();
      if (this.#last) this.#last.next = batch;
      this.#first ??= batch;
      this.#last = batch;
    }
    this.#last.add(data, size);
    this.size += size;
  }

  take(): Batch | undefined {
    const batch = this.#first;
    if (!batch) return undefined;
    this.#first = batch.next;
    if (batch === this.#last) this.#last = undefined;
    this.size -= batch.size;
    return batch;
  }

  putBack(batch: Batch): void {
    batch.next = this.#first;
    this.#first = batch;
    this.size += batch.size;
    this.#last ??= batch;
  }
}
