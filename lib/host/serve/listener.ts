// The forms that a server's listener takes under a flag for serving under load. Each has a native port beside its
// socket, through which the sentinel sees its connections, and other loops' connections come in.

import { closeOwned } from '../../core/process/handles';
import { type BindRequest, onAnyAddress } from '../../io/net/bind';
import { kConnections } from '../../io/net/drain';
import { type ListenerSource, ServerListener } from '../../io/net/listener';
import type { Server } from '../../io/net/server';
import { kAdmit, kIsSecure } from '../../io/net/symbols';
import { close, type ResourceId } from '../../native/resource';
import * as native from '../../native/serve';
import { type SocketName, setAccepting } from '../../native/socket';

const READABLE_BY_ALL = 0o444;
const WRITABLE_BY_ALL = 0o222;

/** The servers that listen, and those that have closed but still have connections. */
export const servers = new Set<Server>();

let hasServed = false;

/** A socket that this process binds for itself. */
export class WatchedListener extends ServerListener {
  /** 0 while there is none. */
  #port: ResourceId;
  #lastName: SocketName | number | undefined;

  constructor(fd: number, port: ResourceId = 0) {
    super(fd);
    this.#port = port;
  }

  override name(): SocketName | number {
    return this.#lastName ?? super.name();
  }

  override listen(server: Server, request: BindRequest): number {
    const status = super.listen(server, request);
    if (status < 0) return status;
    // With no descriptor to spare for a port, the server works but is not watched.
    this.#port ||= Math.max(native.ownPort(this.fd), 0);
    if (this.#port === 0) return 0;
    for (const other of servers) if (!other.listening && other._connections === 0) servers.delete(other);
    servers.add(server);
    const admit = (stream: ResourceId, wasAdmitted: boolean) => {
      hasServed = true;
      return server[kAdmit](stream, wasAdmitted);
    };
    // Until the supervisor lets this loop serve, connections are for the loops that do.
    const allow = () => this.id !== 0 && setAccepting(this.id, true);
    const isHttp = server[kConnections] !== undefined;
    if (!native.open(this.#port, isHttp, kIsSecure in server, admit, allow)) setAccepting(this.id, false);
    return 0;
  }

  /**
   * For a loop that is leaving. To the application the server still listens, so that its own close() succeeds.
   * With no successor, the connections that have reached the socket or this loop's queue are still admitted.
   */
  stopAccepting(hasSuccessor: boolean): void {
    if (this.id === 0 || this.#port === 0) return;
    this.#lastName = this.name();
    closeOwned(this.id);
    this.id = 0;
    this.fd = -1;
    if (hasSuccessor) this.close();
    else native.stopAccepting(this.#port);
  }

  override close(): void {
    super.close();
    close(this.#port);
    this.#port = 0;
  }

  override isOverfull(limit: number): boolean {
    return this.#port !== 0 && native.areLoopsOverfull(this.#port, limit);
  }

  override passesOn(stream: ResourceId, limit: number): boolean {
    return this.#port !== 0 && native.passOn(this.#port, stream, limit);
  }

  protected override keeps(stream: ResourceId): boolean {
    hasServed = true;
    return this.#port === 0 || native.keep(this.#port, stream);
  }
}

/** A socket that the supervisor has bound, and that every loop accepts from. */
class SupervisedListener extends WatchedListener {
  readonly #secret: Uint8Array;

  constructor(fd: number, port: ResourceId) {
    super(fd, port);
    this.#secret = new Uint8Array(native.secret(port));
  }

  override get secret(): Uint8Array {
    return this.#secret;
  }

  /** The file is the supervisor's. */
  protected override ownFile(): undefined {
    return undefined;
  }
}

/**
 * An address and an ordinal for each of the supervisor's sockets that is open here. Loops that each ask twice for
 * port 0 share two sockets, the first and the second.
 */
const held = new Set<string>();

export interface SupervisorsPort {
  id: ResourceId;
  fd: number;
  /** To be called when both have been closed. */
  release(): void;
}

/** Returns a negative errno on failure. */
export function obtainPort(request: BindRequest): SupervisorsPort | number {
  const { port: number, ipv6Only = false, readableAll, writableAll } = request;
  const fileMode = (readableAll ? READABLE_BY_ALL : 0) | (writableAll ? WRITABLE_BY_ALL : 0);
  let key = '';
  const id = onAnyAddress(request, (address) => {
    let ordinal = -1;
    do key = JSON.stringify([address, number, ipv6Only, ++ordinal]);
    while (held.has(key));
    return native.sharedPort(address, number, ipv6Only, fileMode, ordinal);
  });
  const fd = id < 0 ? id : native.duplicateListener(id);
  if (fd < 0) {
    if (id >= 0) close(id);
    return fd;
  }
  held.add(key);
  return { id, fd, release: () => held.delete(key) };
}

export const supervisorSockets: ListenerSource = {
  handles({ fd, port, exclusive, reusePort }) {
    // A server that a request opens for itself has nothing to do with another loop's.
    if (fd !== undefined || (port === 0 && hasServed)) return false;
    // `reusePort` makes a request exclusive, but its purpose is to share the port.
    return !exclusive || reusePort === true;
  },

  obtain(_server, request, done) {
    const port = obtainPort(request);
    if (typeof port === 'number') {
      done(port);
      return;
    }
    const listener = new SupervisedListener(port.fd, port.id);
    listener.onClose = port.release;
    done(listener);
  },
};
