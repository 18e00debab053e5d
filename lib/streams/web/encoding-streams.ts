import { encodeUtf8, TextDecoder } from '../../core/text/encoding';
import { exposePair } from './pair';
import type { ReadableStream, WritableStream } from './streams';
import './transfer';
import type { Transformer, TransformState } from './transform/state';
import { openTransformer, type Sides } from './transform/stream';

const STREAMING = { stream: true };

class Encoding implements Transformer {
  readonly isScript = false;
  /** The first half of a surrogate pair that ended the last chunk. */
  private held = '';

  transform(chunk: unknown, state: TransformState): void {
    const text = `${this.held}${chunk}`;
    const isSplit = (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800;
    this.held = isSplit ? text.slice(-1) : '';
    if (text.length > this.held.length) state.enqueue(encodeUtf8(isSplit ? text.slice(0, -1) : text));
  }

  flush(state: TransformState): void {
    if (this.held !== '') state.enqueue(encodeUtf8(this.held));
  }
}

class Decoding implements Transformer {
  readonly isScript = false;

  constructor(private readonly decoder: TextDecoder) {}

  transform(chunk: unknown, state: TransformState): void {
    // decode() would take undefined for no bytes.
    const text = this.decoder.decode(chunk ?? null, STREAMING);
    if (text !== '') state.enqueue(text);
  }

  flush(state: TransformState): void {
    const text = this.decoder.decode();
    if (text !== '') state.enqueue(text);
  }
}

export class TextEncoderStream {
  readonly #sides = openTransformer<unknown, Uint8Array>(new Encoding());

  get encoding(): string {
    return 'utf-8';
  }
  get readable(): ReadableStream<Uint8Array> {
    return this.#sides.readable;
  }
  get writable(): WritableStream {
    return this.#sides.writable;
  }
}
exposePair(TextEncoderStream);

export class TextDecoderStream {
  readonly #decoder: TextDecoder;
  readonly #sides: Sides<Uint8Array, string>;

  constructor(...args: ConstructorParameters<typeof TextDecoder>) {
    this.#decoder = new TextDecoder(...args);
    this.#sides = openTransformer(new Decoding(this.#decoder));
  }

  get encoding(): string {
    return this.#decoder.encoding;
  }
  get fatal(): boolean {
    return this.#decoder.fatal;
  }
  get ignoreBOM(): boolean {
    return this.#decoder.ignoreBOM;
  }
  get readable(): ReadableStream<string> {
    return this.#sides.readable;
  }
  get writable(): WritableStream<Uint8Array> {
    return this.#sides.writable;
  }
}
exposePair(TextDecoderStream);
