// A primary that is one of a supervisor's loops. Its sockets are the supervisor's, so that they outlast a reload,
// and its workers drain with it.

import type { BindRequest } from '../../io/net/bind';
import { close } from '../../native/resource';
import * as native from '../../native/serve';
import { hasSigtermHandlers } from '../serve/handlers';
import { delegates } from '../serve/leave';
import { obtainPort, type SupervisorsPort } from '../serve/listener';
import { cluster } from './cluster';
import type { Dealer } from './dealer';
import { onPost, post, type ToPrimary } from './messages';
import type { Worker } from './worker';

const leases = new Set<Lease>();

export class Lease {
  readonly fd: number;
  readonly secret: Uint8Array;
  readonly #port: SupervisorsPort;
  #dealer: Dealer | undefined;
  #isAccepting = true;

  constructor(port: SupervisorsPort) {
    this.#port = port;
    this.fd = port.fd;
    this.secret = new Uint8Array(native.secret(port.id));
    leases.add(this);
  }

  /** With no dealer, the workers accept for themselves, and no loop passes this one a connection. */
  open(dealer: Dealer | undefined): void {
    this.#dealer = dealer;
    const admit = (stream: number) => (dealer ? dealer.admit(stream) : close(stream));
    const allow = () => dealer?.setAllowed(this.#isAccepting);
    const isAllowed = native.open(this.#port.id, false, false, admit, allow);
    dealer?.setAllowed(isAllowed);
  }

  /** Returns whether connections still wait for a worker. */
  stopAccepting(hasSuccessor: boolean): boolean {
    if (this.#isAccepting) {
      this.#isAccepting = false;
      this.#dealer?.setAllowed(false);
      if (this.#dealer && !hasSuccessor) native.stopAccepting(this.#port.id);
    }
    return this.#dealer?.isBusy ?? false;
  }

  close(): void {
    leases.delete(this);
    close(this.#port.id);
    this.#port.release();
  }
}

/** Returns a negative errno on failure. */
export function lease(request: BindRequest): Lease | number {
  const port = obtainPort(request);
  return typeof port === 'number' ? port : new Lease(port);
}

const told = new Set<Worker>();
const draining = new Set<Worker>();

delegates.workers = {
  drain(hasSuccessor) {
    if ([...leases].filter((each) => each.stopAccepting(hasSuccessor)).length > 0) return true;
    const order = {
      act: 'drain',
      limit: native.drainLimit(),
      hasSuccessor,
      hasHandlers: hasSigtermHandlers(),
    } as const;
    for (const worker of told.size === 0 ? Object.values(cluster.workers) : []) {
      told.add(worker);
      draining.add(worker);
      onPost<ToPrimary>(worker.process, ({ act }) => act === 'drained' && draining.delete(worker));
      post(worker.process, order);
    }
    return draining.values().some((worker) => worker.isConnected());
  },

  finish(done) {
    const running = [...told].filter((worker) => !worker.isDead());
    let remaining = running.length;
    if (remaining === 0) done();
    for (const worker of running) {
      worker.exitedAfterDisconnect = true;
      worker.once('exit', () => --remaining === 0 && done());
      post(worker.process, { act: 'finish' });
    }
  },
};
