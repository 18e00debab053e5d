// Lets native protocols, such as TLS and HTTP/2, run over any duplex.

import type { Duplex } from 'node:stream';
import { FastBuffer } from '../../core/buffer/buffer';
import { defineError } from '../../core/errors/define';
import { errorNumber } from '../../core/errors/system';
import * as native from '../../native/bridge';
import { StreamHandle } from './stream-handle';

const ERR_STREAM_WRAP = defineError('ERR_STREAM_WRAP', Error, 'Stream has StringDecoder set or is in objectMode');

type Carrier = Duplex & { _handle?: unknown; ref?(): void; unref?(): void };

interface Owner {
  destroy(error?: Error): void;
}

class BridgeHandle extends StreamHandle {
  readonly #link: native.Link;
  readonly #owner: Owner;

  /** http2-wrapper, which got uses, reads `_parentWrap` as it loads. */
  constructor(
    readonly _parentWrap: Carrier,
    owner: Owner,
  ) {
    super(0);
    this.#owner = owner;
    [this.id, this.#link] = native.open(() => this.#serve());
    // Nothing may arrive before the owner is listening.
    _parentWrap.pause();
    _parentWrap.on('data', this.#onData).on('end', () => native.receiveEnd(this.#link));
  }

  /** That of the socket underneath, if there is one, for its addresses and options. */
  override get fd(): number {
    const below = this._parentWrap._handle;
    return below instanceof StreamHandle ? below.fd : -1;
  }

  override ref(): void {
    super.ref();
    this._parentWrap.ref?.();
  }

  override unref(): void {
    super.unref();
    this._parentWrap.unref?.();
  }

  override close(): void {
    const duplex = this._parentWrap;
    const [lastWords] = native.take(this.#link);
    super.close();
    duplex.removeListener('data', this.#onData);
    if (lastWords.byteLength > 0 && duplex.writable) duplex.write(new FastBuffer(lastWords));
  }

  readonly #onData = (chunk: unknown): void => {
    if (ArrayBuffer.isView(chunk)) native.receive(this.#link, chunk);
    else this.#owner.destroy(ERR_STREAM_WRAP());
  };

  #serve(): void {
    const duplex = this._parentWrap;
    const [output, end, reading] = native.take(this.#link);
    // What comes with the end is only a closing notice, for which a carrier that has ended has no use.
    if (end && duplex.writableEnded) native.sent(this.#link, 0);
    else if (output.byteLength > 0)
      duplex.write(new FastBuffer(output), (error) => native.sent(this.#link, error ? errorNumber('EPIPE') : 0));
    if (end) duplex.end();
    if (reading) duplex.resume();
    else duplex.pause();
  }
}

/**
 * A native stream whose bytes go through `duplex`. The owner listens for the duplex's 'error' and 'close',
 * and destroys it: closing the handle does not.
 */
export function bridgeDuplex(duplex: Duplex, owner: Owner): StreamHandle {
  return new BridgeHandle(duplex, owner);
}
