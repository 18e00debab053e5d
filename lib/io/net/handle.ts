import { closeOwned } from '../../core/process/handles';
import { type ResourceId, setReferenced } from '../../native/resource';
import { SocketOption, setOption } from '../../native/socket';

/** A native resource on a descriptor. Its id is 0 while there is none. */
export abstract class Handle {
  referenced = true;

  constructor(public id: ResourceId) {}

  /** -1 while there is none. */
  abstract readonly fd: number;

  close(): void {
    closeOwned(this.id);
    this.id = 0;
  }

  ref(): void {
    this.referenced = true;
    setReferenced(this.id, true);
  }

  unref(): void {
    this.referenced = false;
    setReferenced(this.id, false);
  }

  hasRef(): boolean {
    return this.referenced;
  }

  setNoDelay(enable: boolean): void {
    setOption(this.fd, SocketOption.NoDelay, Number(enable));
  }

  /** Times are in seconds, and 0 leaves one as it is. */
  setKeepAlive(enable: boolean, delay: number, interval = 1, count = 10): void {
    const { fd } = this;
    setOption(fd, SocketOption.KeepAlive, Number(enable));
    if (!enable) return;
    if (delay > 0) setOption(fd, SocketOption.KeepAliveDelay, delay);
    if (interval > 0) setOption(fd, SocketOption.KeepAliveInterval, interval);
    if (count > 0) setOption(fd, SocketOption.KeepAliveCount, count);
  }
}

/** A socket that keeps one descriptor all its life: a listener or a UDP socket. */
export class DescriptorHandle extends Handle {
  /** Tells whoever lent the socket that it has been closed. It is called once. */
  onClose: (() => void) | undefined;

  constructor(public fd: number) {
    super(0);
  }

  override close(): void {
    super.close();
    this.fd = -1;
    const { onClose } = this;
    this.onClose = undefined;
    onClose?.();
  }
}

/** Milliseconds as the whole seconds that the kernel takes. */
export function toSeconds(milliseconds: unknown): number {
  return Math.max(0, (Number(milliseconds) / 1000) | 0);
}
