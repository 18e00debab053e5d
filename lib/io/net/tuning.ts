import { SocketOption, setOption } from '../../native/socket';
import type { StreamHandle } from './stream-handle';

type KeepAlive = [enable: boolean, delay: number, interval?: number, count?: number];

/** The TCP options that a script has asked for: kept for a connection still to come, and to skip repeats. */
export class Tuning {
  noDelay: boolean | undefined;
  keepAlive: KeepAlive | undefined;
  typeOfService: number | undefined;

  /** These three take no handle while there is no connection. */
  setNoDelay(handle: StreamHandle | undefined, enable: boolean): void {
    if (enable !== this.noDelay) handle?.setNoDelay(enable);
    this.noDelay = enable;
  }

  setKeepAlive(handle: StreamHandle | undefined, wanted: KeepAlive): void {
    if (!this.keepAlive?.every((value, i) => value === wanted[i])) handle?.setKeepAlive(...wanted);
    this.keepAlive = wanted;
  }

  setTypeOfService(handle: StreamHandle | undefined, value: number): number {
    this.typeOfService = value;
    return handle ? setOption(handle.fd, SocketOption.TypeOfService, value) : 0;
  }

  applyTo(handle: StreamHandle): void {
    if (this.noDelay) handle.setNoDelay(true);
    if (this.keepAlive?.[0]) handle.setKeepAlive(...this.keepAlive);
    if (this.typeOfService !== undefined) this.setTypeOfService(handle, this.typeOfService);
  }
}
