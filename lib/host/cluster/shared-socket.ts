// The sockets that the primary holds for its workers. Each is open for as long as a worker uses it.

import { errorNumber } from '../../core/errors/system';
import { lazy } from '../../core/library/lazy';
import { posix as path } from '../../core/path/posix';
import { serving } from '../../core/process/serving';
import { fs } from '../../io/fs/public';
import { type BindRequest, fileOf, openBound } from '../../io/net/bind';
import { fillRandomSync } from '../../native/crypto-derive';
import { isSupervised } from '../../native/serve';
import * as native from '../../native/socket';
import { Dealer, type SocketUser } from './dealer';
import type { Lease } from './supervised';

const supervised = lazy(() => require(import('./supervised')));

/** By what was asked for. Workers that each ask twice for port 0 share two sockets, the first and the second. */
const sockets = new Map<string, Set<SharedSocket>>();

export class SharedSocket {
  readonly users = new Set<SocketUser>();
  /** For each worker's Loan. */
  readonly secret = new Uint8Array(48);

  constructor(
    private readonly key: string,
    public fd: number,
    private readonly file: string | undefined,
    readonly dealer: Dealer | undefined,
    private readonly lease: Lease | undefined,
  ) {
    if (lease) this.secret.set(lease.secret);
    else fillRandomSync(this.secret);
    lease?.open(dealer);
  }

  leave(user: SocketUser): void {
    if (!this.users.delete(user)) return;
    this.dealer?.remove(user);
    if (this.users.size === 0) this.close();
  }

  close(): void {
    const alike = sockets.get(this.key);
    alike?.delete(this);
    if (alike?.size === 0) sockets.delete(this.key);
    if (this.dealer) {
      this.dealer.close();
    } else {
      if (this.file) fs.rmSync(this.file, { force: true });
      native.close(this.fd);
    }
    this.lease?.close();
    this.fd = -1;
  }
}

/** Returns the socket that `user` now shares, or a negative errno. */
export function joinSocket(user: SocketUser, request: BindRequest, isDealt: boolean): SharedSocket | number {
  const key = JSON.stringify([request.address, request.port, request.fd, request.datagram, request.ipVersion]);
  const alike = sockets.get(key) ?? new Set();
  const socket =
    alike.values().find(({ users }) => !users.values().some(({ peer }) => peer === user.peer)) ??
    openSocket(key, request, isDealt);
  if (typeof socket === 'number') return socket;
  socket.users.add(user);
  sockets.set(key, alike.add(socket));
  return socket;
}

function openSocket(key: string, request: BindRequest, isDealt: boolean): SharedSocket | number {
  const shortened = withShortPath(request);
  const isSupervisors = serving.active && isSupervised() && request.fd === undefined && !request.datagram;
  const lease = isSupervisors ? supervised().lease(shortened) : undefined;
  if (typeof lease === 'number') return lease;
  const fd = lease?.fd ?? (request.fd === undefined ? openBound(shortened) : borrow(request, request.fd));
  if (fd < 0) return fd;
  const file = shortened.activated || lease ? undefined : fileOf(request);
  const dealer = isDealt ? new Dealer(fd, request.backlog ?? 0, file) : undefined;
  if (dealer && dealer.listener < 0) {
    lease?.close();
    return dealer.listener;
  }
  const socket = new SharedSocket(key, fd, file, dealer, lease);
  const { readableAll = false, writableAll = false } = request;
  const status = file && (readableAll || writableAll) ? native.shareFile(fd, readableAll, writableAll) : 0;
  if (status === 0) return socket;
  socket.close();
  return status;
}

/** A copy of one of the primary's descriptors, so that the original is still there for the next worker. */
function borrow({ datagram }: BindRequest, fd: number): number {
  const suitable = datagram ? ['udp'] : ['tcp', 'pipe'];
  return suitable.includes(native.descriptorType(fd)) ? native.duplicate(fd) : errorNumber('EINVAL');
}

/** A worker sends an absolute path, which may be too long for a socket's address. */
function withShortPath(request: BindRequest): BindRequest {
  const file = fileOf(request);
  if (!file) return request;
  const nearby = path.relative('.', file);
  return nearby !== '' && nearby.length < file.length ? { ...request, address: nearby } : request;
}
