import { nextTick } from '../../core/loop/ticks';
import { Duplex, type DuplexOptions } from './duplex';
import type { Callback } from './types';

class DuplexSide extends Duplex {
  #peer: DuplexSide = this;
  /** The callback of the peer's last write, which completes when this side reads. */
  #peerWritten: Callback | undefined;

  static pair(options: DuplexOptions | undefined): [Duplex, Duplex] {
    const first = new DuplexSide(options);
    const second = new DuplexSide(options);
    first.#peer = second;
    second.#peer = first;
    return [first, second];
  }

  override _read(): void {
    const written = this.#peerWritten;
    this.#peerWritten = undefined;
    written?.();
  }

  override _write(chunk: unknown, _encoding: string, callback: Callback): void {
    if (!this.writableObjectMode && (chunk as Buffer).length === 0) {
      nextTick(callback);
      return;
    }
    this.#peer.#peerWritten = callback;
    this.#peer.push(chunk);
  }

  override _final(callback: Callback): void {
    this.#peer.on('end', callback);
    this.#peer.push(null);
  }

  /** The peer must not wait for ever, but the error is this side's alone. */
  override _destroy(error: Error | null, callback: Callback): void {
    const peer = this.#peer;
    nextTick(() => {
      if (error) peer.destroy();
      else if (!peer.destroyed) peer.push(null);
    });
    callback(error);
  }
}

export function duplexPair(options?: DuplexOptions): [Duplex, Duplex] {
  return DuplexSide.pair(options);
}
