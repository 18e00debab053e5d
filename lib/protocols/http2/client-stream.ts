import type { BufferedWrite } from '../../streams/node/types';
import { onBodyChunkSent, onBodySent } from './channels';
import type { Chunk, Done } from './exchange';
import { Http2Stream, kSend } from './stream';
import { kExchange } from './symbols';

export class ClientHttp2Stream extends Http2Stream {
  [kSend](chunk: Chunk, done: Done): void {
    if (this.pending) this[kExchange].writeWhenReady(chunk, done);
    else this[kExchange].write(chunk, done);
  }

  override _write(data: Chunk, encoding: string, done: Done): void {
    super._write(data, encoding, done);
    if (onBodyChunkSent.hasSubscribers) onBodyChunkSent.publish({ stream: this, writev: false, data, encoding });
  }

  override _writev(writes: BufferedWrite[], done: Done): void {
    super._writev(writes, done);
    if (!onBodyChunkSent.hasSubscribers) return;
    const data = writes.every(({ encoding }) => encoding === 'buffer') ? writes.map(({ chunk }) => chunk) : [...writes];
    onBodyChunkSent.publish({ stream: this, writev: true, data, encoding: '' });
  }

  override _final(done: Done): void {
    if (this.pending) {
      this.once('ready', () => this._final(done));
      return;
    }
    super._final(done);
    if (onBodySent.hasSubscribers) onBodySent.publish({ stream: this });
  }
}
