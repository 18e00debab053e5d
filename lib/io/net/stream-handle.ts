import { descriptor } from '../../native/stream';
import { Handle } from './handle';

/** A socket, pipe or terminal of native/stream. While a Socket is connecting, each attempt has its own id. */
export class StreamHandle extends Handle {
  get fd(): number {
    return this.id === 0 ? -1 : descriptor(this.id);
  }
}
