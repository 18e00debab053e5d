// A worker's side of the cluster: its start and its ways of ending.

import { lazy } from '../../core/library/lazy';
import { nextTick } from '../../core/loop/ticks';
import { datagramSource } from '../../io/dgram/source';
import { addListenerSource } from '../../io/net/listener';
import { Borrower } from './borrower';
import { cluster, primaryMembers } from './cluster';
import { primarySockets } from './listener';
import { onPost, post, type ToWorker } from './messages';
import { kControls, Worker, type WorkerProcess } from './worker';

const draining = lazy(() => require(import('./draining')));

/** Runs before the main script of a process that cluster.fork() started. */
export function joinCluster(): void {
  const id = Number(process.env.NODE_UNIQUE_ID);
  // This process's own children are not workers.
  delete process.env.NODE_UNIQUE_ID;
  if (!process.connected) return;

  const primary = process as unknown as WorkerProcess;
  const worker = new Worker({ id, state: 'online', process: primary });
  const borrower = new Borrower(worker);
  for (const name of Object.keys(primaryMembers)) Reflect.deleteProperty(cluster, name);
  Object.assign(cluster, { isWorker: true, isMaster: false, isPrimary: false, worker });
  addListenerSource(primarySockets(borrower));
  datagramSource.borrow = (owner, request, done) =>
    borrower.borrow(owner, request, (loan) => (typeof loan === 'number' ? done(loan) : done(loan.fd, loan.giveBack)));

  const hangUp = () => primary.connected && primary.disconnect();
  const beginLeaving = (state: string) => {
    worker.state = state;
    worker.exitedAfterDisconnect = true;
    post(primary, { act: 'leaving' });
  };
  worker[kControls] = {
    disconnect() {
      if (worker.exitedAfterDisconnect) return;
      beginLeaving('disconnecting');
      borrower.closeAll(hangUp);
    },
    kill() {
      if (!primary.connected) process.exit(0);
      beginLeaving('destroying');
      process.once('disconnect', () => process.exit(0));
      nextTick(hangUp);
    },
  };

  onPost<ToWorker>(primary, (message, carried) => {
    if (message.act === 'disconnect') worker[kControls].disconnect();
    else if (message.act === 'opened') borrower.onOpened(message, carried);
    else if (message.act === 'newconn') borrower.onOffer(message.id, carried);
    else if (message.act === 'drain') draining().drain(worker, borrower.servers, message);
    else if (message.act === 'finish') draining().finish(worker);
  });
  process.once('disconnect', () => {
    worker.emit('disconnect');
    // The primary has gone, or has cut this worker off.
    if (!worker.exitedAfterDisconnect) process.exit(0);
  });
  forwardMessages(worker);
  post(primary, { act: 'online' });
}

/** Only from the first listener on: until there is one, the channel keeps messages for it. */
function forwardMessages(worker: Worker): void {
  worker.on('newListener', function start(name: unknown) {
    if (name !== 'message') return;
    worker.removeListener('newListener', start);
    process.on('message', (message, handle) => worker.emit('message', message, handle));
  });
}
