// A worker's sockets, which it gets from the primary.

import { errorNumber } from '../../core/errors/system';
import type { EventEmitter } from '../../core/events/emitter';
import { currentContext, enterContext } from '../../core/loop/context';
import { nextTick } from '../../core/loop/ticks';
import { posix as path } from '../../core/path/posix';
import { toAddressInfo } from '../../io/net/address';
import { type BindRequest, fileOf } from '../../io/net/bind';
import type { Server } from '../../io/net/server';
import { StreamHandle } from '../../io/net/stream-handle';
import { kAdmit } from '../../io/net/symbols';
import * as native from '../../native/socket';
import { open as openStream } from '../../native/stream';
import { type Carried, type ListeningAddress, post, type ToWorker } from './messages';
import type { Worker } from './worker';

type Owner = InstanceType<typeof EventEmitter> & { close(): unknown };

/** One of the primary's sockets. */
export interface Loan {
  fd: number;
  /** The primary accepts from it, and offers this worker some of the connections. */
  isDealt: boolean;
  /** See ServerListener.secret. */
  secret: Uint8Array;
  /** To be called when the descriptor has been closed. */
  giveBack(): void;
}

type Borrowed = (loanOrErrno: Loan | number) => void;

interface Borrowing {
  owner: Owner;
  request: BindRequest;
  done: Borrowed;
  /** The async context of listen() or bind(). */
  context: unknown;
}

export class Borrower {
  /** Those that listen, and those that have closed but still have connections. */
  readonly servers = new Set<Server>();
  readonly #worker: Worker;
  readonly #asked = new Map<number, Borrowing>();
  readonly #held = new Map<number, Borrowing>();
  #lastId = 0;

  constructor(worker: Worker) {
    this.#worker = worker;
  }

  borrow(owner: object, request: BindRequest, done: Borrowed): void {
    const id = ++this.#lastId;
    const file = fileOf(request);
    this.#asked.set(id, { owner: owner as Owner, request, done, context: currentContext() });
    // The primary may be in another folder.
    post(this.#worker.process, {
      act: 'open',
      id,
      request: file ? { ...request, address: path.resolve(file) } : request,
    });
  }

  onOpened({ id, status, isDealt, secret = [] }: ToWorker & { act: 'opened' }, socket: Carried | undefined): void {
    const borrowing = this.#asked.get(id);
    this.#asked.delete(id);
    const primary = this.#worker.process;
    if (!borrowing || this.#worker.exitedAfterDisconnect) {
      socket?.close();
      return;
    }
    const { owner, request, done, context } = borrowing;
    enterContext(context);
    if (!socket) {
      post(primary, { act: 'close', id });
      // With no errno, it was sent, and this process had no room for it.
      done(status || errorNumber('EMFILE'));
      return;
    }

    const address = describe(request, socket.fd);
    const announce = () => post(primary, { act: 'listening', address });
    owner.once('listening', announce);
    this.#held.set(id, borrowing);
    if (!request.datagram) this.#follow(owner as Server);
    done({
      fd: socket.fd,
      isDealt: isDealt === true,
      secret: Uint8Array.from(secret),
      giveBack: () => {
        owner.removeListener('listening', announce);
        if (this.#held.delete(id)) post(primary, { act: 'close', id });
      },
    });
  }

  #follow(server: Server): void {
    for (const other of this.servers) if (!other.listening && other._connections === 0) this.servers.delete(other);
    this.servers.add(server);
  }

  /** The answer leaves before any byte is read, so the primary knows whether another worker can still serve it. */
  onOffer(id: number, connection: Carried | undefined): void {
    const borrowing = this.#held.get(id);
    const server = borrowing?.owner as Server | undefined;
    const primary = this.#worker.process;
    const taken = connection !== undefined && server !== undefined && primary.connected && hasRoom(server);
    post(primary, { act: 'answer', id, taken });
    if (!taken) {
      connection?.close();
      return;
    }
    const stream = new StreamHandle(openStream(connection.fd));
    if (server.noDelay) stream.setNoDelay(true);
    if (server.keepAlive) stream.setKeepAlive(true, server.keepAliveInitialDelay);
    enterContext(borrowing?.context);
    server[kAdmit](stream.id);
  }

  /** Calls back once every server and datagram socket has closed, which waits for their connections. */
  closeAll(done: () => void): void {
    const owners = [...this.#held.values()].map(({ owner }) => owner);
    let remaining = owners.length;
    if (remaining === 0) nextTick(done);
    for (const owner of owners) owner.once('close', () => --remaining === 0 && done()).close();
  }
}

/** A server that drops what is over its limit takes everything. */
function hasRoom(server: Server): boolean {
  return server.dropMaxConnection === true || !(server._connections >= (server.maxConnections ?? Infinity));
}

function describe({ address, port, fd, datagram }: BindRequest, socket: number): ListeningAddress {
  const name = toAddressInfo(native.localName(socket));
  const version = port === undefined ? -1 : address?.includes(':') ? 6 : 4;
  return {
    addressType: datagram ? (name?.family === 'IPv6' ? 'udp6' : 'udp4') : version,
    address: address ?? null,
    port: name?.port ?? -1,
    fd: fd ?? (datagram ? -1 : undefined),
  };
}
