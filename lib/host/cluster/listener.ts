// The forms that a server's listener takes in a cluster worker, whose sockets come from the primary.

import { MAX_DELAY, setInterval } from '../../core/loop/timers';
import { type ListenerSource, ServerListener } from '../../io/net/listener';
import * as native from '../../native/socket';
import type { Borrower, Loan } from './borrower';

/** Every worker accepts from the socket. */
class ClusterListener extends ServerListener {
  readonly #secret: Uint8Array;

  constructor(loan: Loan) {
    super(loan.fd);
    this.#secret = loan.secret;
    this.onClose = loan.giveBack;
  }

  override get secret(): Uint8Array {
    return this.#secret;
  }

  /** The file is the primary's. */
  protected override ownFile(): undefined {
    return undefined;
  }
}

/** Only the primary accepts, and offers the connections to Borrower.onOffer(). */
class RoundRobinListener extends ClusterListener {
  /** Nothing watches the socket in this process, so a timer keeps the loop alive. */
  readonly #hold = setInterval(() => {}, MAX_DELAY);

  override listen(): number {
    return 0;
  }

  override close(): void {
    if (this.fd >= 0) native.close(this.fd);
    this.#hold.close();
    super.close();
  }

  override ref(): void {
    this.referenced = true;
    this.#hold.ref();
  }

  override unref(): void {
    this.referenced = false;
    this.#hold.unref();
  }
}

export function primarySockets(borrower: Borrower): ListenerSource {
  return {
    handles: (request) => !request.exclusive,
    obtain(server, request, done) {
      borrower.borrow(server, request, (loan) => {
        if (typeof loan === 'number') done(loan);
        else done(loan.isDealt ? new RoundRobinListener(loan) : new ClusterListener(loan));
      });
    },
  };
}
