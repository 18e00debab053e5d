// How a server comes by its listening socket, which scripts see as `server._handle`.
//
// A server asks obtainListener(), and treats every answer alike. This file has the plain form: a socket that
// the process binds for itself. host/cluster and host/serve add sources of their own forms at start-up.

import { errnoError, errorNumber } from '../../core/errors/system';
import { closedAtNaturalEnd, setOwner } from '../../core/process/handles';
import { close, type ResourceId } from '../../native/resource';
import * as native from '../../native/socket';
import { type BindRequest, fileOf, openBound } from './bind';
import { DescriptorHandle } from './handle';
import type { Server } from './server';
import { kAdmit } from './symbols';

export class ServerListener extends DescriptorHandle {
  /** If processes share the socket: 48 random bytes that are the same in all. TLS makes them its ticket keys. */
  get secret(): Uint8Array | undefined {
    return undefined;
  }

  /** The socket's address, or a negative errno. */
  name(): native.SocketName | number {
    return native.localName(this.fd);
  }

  /** Starts passing connections to `server[kAdmit]`. Returns 0, or a negative errno after which it must be closed. */
  listen(server: Server, request: BindRequest): number {
    if (request.fd !== undefined && !['tcp', 'pipe'].includes(native.descriptorType(this.fd)))
      return errorNumber('EINVAL');
    // Accepted sockets inherit these, so they are set before any can arrive.
    if (server.noDelay) this.setNoDelay(true);
    if (server.keepAlive) this.setKeepAlive(true, server.keepAliveInitialDelay);
    const file = this.ownFile(request);
    const id = native.listen(this.fd, request.backlog ?? 0, file, (stream) => {
      if (stream < 0) server.emit('error', errnoError(stream, 'accept'));
      else if (this.keeps(stream)) server[kAdmit](stream);
      else close(stream);
    });
    if (id < 0) return id;
    this.id = id;
    setOwner(id, server);
    if (file !== undefined) closedAtNaturalEnd.add(id);

    const { readableAll = false, writableAll = false } = request;
    if (file === undefined || !(readableAll || writableAll)) return 0;
    const status = native.shareFile(this.fd, readableAll, writableAll);
    if (status === 0) return 0;
    this.close();
    throw errnoError(status, 'chmod');
  }

  /** For `listen(otherServer)`: this one keeps the process running in the other's place, and closes it too. */
  takeOverFrom(other: ServerListener): void {
    other.unref();
    // The other forms decide for themselves when to accept.
    if (other.id !== 0 && other.constructor === ServerListener) native.setAccepting(other.id, false);
    const { onClose } = this;
    this.onClose = () => {
      other.close();
      onClose?.();
    };
  }

  /** In place of listen(), for a listener that came after its server had closed. */
  discard(): void {
    native.close(this.fd);
    this.fd = -1;
    this.close();
  }

  /** Whether the processes that share the socket have, with a new connection, more than `limit` each. */
  isOverfull(_limit: number): boolean {
    return false;
  }

  /** True if a new connection that the server has no room for has been passed to another process. */
  passesOn(_stream: ResourceId, _limit: number): boolean {
    return false;
  }

  /** The Unix socket's file, if this process sets its mode and removes it at the end. */
  protected ownFile(request: BindRequest): string | undefined {
    return fileOf(request);
  }

  /** False if a connection that was just accepted has been passed to another process. */
  protected keeps(_stream: ResourceId): boolean {
    return true;
  }
}

/** Gets a listener that is bound and not yet listening, or a negative errno. */
export type ListenerObtained = (listener: ServerListener | number) => void;

export interface ListenerSource {
  handles(request: BindRequest): boolean;
  /** It may answer at once or later. */
  obtain(server: Server, request: BindRequest, done: ListenerObtained): void;
}

/** A source that binds in this process, and wraps the socket in `Form`. */
export function ownSockets(Form: typeof ServerListener): ListenerSource {
  return {
    handles: () => true,
    obtain(_server, request, done) {
      const fd = openBound(request);
      done(fd < 0 ? fd : new Form(fd));
    },
  };
}

const sources = [ownSockets(ServerListener)];

/** The source that was added last is asked first. */
export function addListenerSource(source: ListenerSource): void {
  sources.push(source);
}

export function obtainListener(server: Server, request: BindRequest, done: ListenerObtained): void {
  sources.findLast((source) => source.handles(request))?.obtain(server, request, done);
}
