import { descriptor } from '../../native/stream';
import { Handle } from './handle';

/** A socket, pipe or terminal of native/stream. While a Socket is connecting, each attempt has its own id. */
export class StreamHandle extends Handle {
  /** Interceptors such as msw supply this, and it then takes the place of dialling. */
  connect?(request: { oncomplete(status: number): void }, address: string, port: number | undefined): void;

  get fd(): number {
    return this.id === 0 ? -1 : descriptor(this.id);
  }
}
