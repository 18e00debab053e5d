import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';

export interface OnReadOptions {
  buffer: Uint8Array | (() => Uint8Array);
  callback(count: number, buffer: Uint8Array): boolean | undefined;
}

/** Serves the `onread` option: data goes through the script's own buffers, and not through the stream. */
export class BufferReader {
  readonly #options: OnReadOptions;
  #buffer: Uint8Array;
  #unread: Uint8Array = new Uint8Array(0);
  paused = false;

  static from(options: OnReadOptions | undefined): BufferReader | undefined {
    if (typeof options?.callback !== 'function') return undefined;
    const { buffer } = options;
    return typeof buffer === 'function' || buffer instanceof Uint8Array ? new BufferReader(options) : undefined;
  }

  constructor(options: OnReadOptions) {
    this.#options = options;
    this.#buffer = this.#nextBuffer();
  }

  /** Hands over `bytes`, or what a pause left. Returns whether the socket should read on. */
  deliver(socket: { destroyed: boolean }, bytes = this.#unread): boolean {
    this.#unread = bytes;
    while (this.#unread.length > 0 && !this.paused && !socket.destroyed) {
      const buffer = this.#buffer;
      const piece = this.#unread.subarray(0, buffer.length);
      this.#unread = this.#unread.subarray(piece.length);
      buffer.set(piece);
      if (this.#options.callback.call(socket, piece.length, buffer) === false) this.paused = true;
      this.#buffer = this.#nextBuffer();
    }
    return !this.paused;
  }

  #nextBuffer(): Uint8Array {
    const { buffer } = this.#options;
    const next = typeof buffer === 'function' ? buffer() : buffer;
    if (next instanceof Uint8Array && next.length > 0) return next;
    throw ERR_INVALID_ARG_VALUE('options.onread.buffer', next, 'must be a Uint8Array that is not empty');
  }
}
