import { Buffer } from '../../core/buffer/buffer';
import { errnoError, errorName, errorNumber } from '../../core/errors/system';
import { currentContext, enterContext } from '../../core/loop/context';
import { nextTick } from '../../core/loop/ticks';
import { Queue } from '../../core/util/queue';
import * as native from '../../native/datagram';
import { addressError } from '../net/errors';
import { DescriptorHandle } from '../net/handle';

export type SendCallback = (error: Error | null, size?: number) => void;

export interface Datagram {
  bytes: Uint8Array;
  /** As it was given. There is none on a connected socket. */
  host: string | undefined;
  port: number;
  callback: SendCallback | undefined;
}

interface Unsent extends Datagram {
  ip: string | undefined;
  context: unknown;
}

/** A UDP socket, and the datagrams that the kernel has no room for yet. */
export class DatagramHandle extends DescriptorHandle {
  readonly unsent = new Queue<Unsent>();
  unsentBytes = 0;

  constructor() {
    super(-1);
  }

  /** Takes over a bound descriptor. Returns 0 or a negative errno. */
  open(
    fd: number,
    isShared: boolean,
    onMessage: Parameters<typeof native.open>[2],
    onError: (error: Error) => void,
  ): number {
    const id = native.open(fd, isShared, onMessage, (status) =>
      status < 0 ? onError(errnoError(status, 'recvmsg')) : this.#flush(),
    );
    if (id < 0) return id;
    this.id = id;
    this.fd = fd;
    if (!this.referenced) this.unref();
    return 0;
  }

  send(datagram: Datagram, ip: string | undefined): void {
    if (this.unsent.size === 0 && this.#trySend(datagram, ip)) return;
    this.unsent.push({ ...datagram, bytes: Buffer.from(datagram.bytes), ip, context: currentContext() });
    this.unsentBytes += datagram.bytes.length;
  }

  override close(): void {
    super.close();
    this.unsentBytes = 0;
    for (const datagram of this.unsent.drain()) report(datagram, errorNumber('ECANCELED'));
  }

  #trySend(datagram: Datagram, ip: string | undefined): boolean {
    const status = native.send(this.id, datagram.bytes, ip, datagram.port);
    if (status < 0 && errorName(status) === 'EAGAIN') return false;
    // As in Node, closing the socket straight after send() cancels the callback.
    if (datagram.callback) nextTick(() => this.id !== 0 && report(datagram, status));
    return true;
  }

  #flush(): void {
    while (this.unsent.size > 0) {
      const datagram = this.unsent.peek() as Unsent;
      enterContext(datagram.context);
      if (!this.#trySend(datagram, datagram.ip)) return;
      this.unsent.shift();
      this.unsentBytes -= datagram.bytes.length;
    }
  }
}

/** With no callback, a failure to send is as silent as a loss on the way. */
function report({ callback, host, port }: Datagram, status: number): void {
  if (!callback) return;
  if (status < 0) nextTick(callback, addressError(status, 'send', host, port));
  else nextTick(callback, null, status);
}
