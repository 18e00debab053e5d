import { TextDecoder, TextEncoder } from '../../core/text/encoding';
import { exposePair } from './pair';
import { type ReadableStream, TransformStream, type WritableStream } from './streams';

const ENDS_IN_HALF_A_PAIR = /[\ud800-\udbff]$/;

export class TextEncoderStream {
  readonly #transform: TransformStream<unknown, Uint8Array>;

  constructor() {
    const encoder = new TextEncoder();
    let held = '';
    this.#transform = new TransformStream({
      transform(chunk, controller) {
        const text = `${held}${chunk}`;
        held = ENDS_IN_HALF_A_PAIR.test(text.slice(-1)) ? text.slice(-1) : '';
        if (text.length > held.length) controller.enqueue(encoder.encode(text.slice(0, text.length - held.length)));
      },
      flush(controller) {
        if (held !== '') controller.enqueue(encoder.encode(held));
      },
    });
  }

  get encoding(): string {
    return 'utf-8';
  }
  get readable(): ReadableStream<Uint8Array> {
    return this.#transform.readable;
  }
  get writable(): WritableStream {
    return this.#transform.writable;
  }
}
exposePair(TextEncoderStream);

export class TextDecoderStream {
  readonly #decoder: TextDecoder;
  readonly #transform: TransformStream<Uint8Array, string>;

  constructor(...args: ConstructorParameters<typeof TextDecoder>) {
    const decoder = new TextDecoder(...args);
    this.#decoder = decoder;
    this.#transform = new TransformStream({
      transform(chunk, controller) {
        // decode() would take undefined for no bytes.
        const text = decoder.decode(chunk ?? null, { stream: true });
        if (text !== '') controller.enqueue(text);
      },
      flush(controller) {
        const text = decoder.decode();
        if (text !== '') controller.enqueue(text);
      },
    });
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
    return this.#transform.readable;
  }
  get writable(): WritableStream<Uint8Array> {
    return this.#transform.writable;
  }
}
exposePair(TextDecoderStream);
