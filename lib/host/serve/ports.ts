// Gives every server that listens a native port, and under a supervisor, the socket that all loops share.

import type { Http2Session } from 'node:http2';
import { type BindRequest, descriptorSource, type Lease, type Obtained, onAnyAddress } from '../../io/net/bind';
import { Server } from '../../io/net/server';
import { kAdmit, kKeep } from '../../io/net/symbols';
import { close, type ResourceId } from '../../native/resource';
import * as native from '../../native/serve';
import { Server as HttpServer } from '../../protocols/http/server/server';

const READABLE_BY_ALL = 0o444;
const WRITABLE_BY_ALL = 0o222;

/** The servers that are listening. */
export const ports = new Map<Server, ResourceId>();
/** Those of their HTTP/2 sessions that are open. */
export const sessions = new Set<Http2Session>();
/** An address and an ordinal for each shared port that is open. */
const names = new Set<string>();

function noteSession(session: Http2Session): void {
  sessions.add(session);
  session.once('close', () => sessions.delete(session));
}

function open(server: Server, port: ResourceId): void {
  ports.set(server, port);
  server.off('session', noteSession).on('session', noteSession);
  server[kKeep] = (stream) => ports.get(server) !== port || native.keep(port, stream);
  native.open(port, server instanceof HttpServer, (stream) => server[kAdmit](stream));
}

function leaseOf(server: Server, port: ResourceId, name = ''): Lease {
  let isHeld = true;
  return {
    dealt: undefined,
    secret: name === '' ? undefined : new Uint8Array(native.secret(port)),
    release() {
      if (!isHeld) return;
      isHeld = false;
      if (ports.get(server) === port) ports.delete(server);
      names.delete(name);
      close(port);
    },
  };
}

function obtainShared(server: Server, request: BindRequest, done: Obtained): void {
  let name = '';
  const port = onAnyAddress(request, (address) => {
    const { port: number, ipv6Only = false, readableAll, writableAll } = request;
    let ordinal = -1;
    do name = JSON.stringify([address, number, ipv6Only, ++ordinal]);
    while (names.has(name));
    const fileMode = (readableAll ? READABLE_BY_ALL : 0) | (writableAll ? WRITABLE_BY_ALL : 0);
    return native.sharedPort(address, number, ipv6Only, fileMode, ordinal);
  });
  if (port < 0) {
    done(port);
    return;
  }
  names.add(name);
  const lease = leaseOf(server, port, name);
  done(native.duplicateListener(port), lease);
  if (server._handle?.lease === lease) open(server, port);
}

function adopt(server: Server): void {
  const handle = server._handle;
  if (!handle || handle.lease) return;
  const port = native.ownPort(handle.fd);
  if (port < 0) return;
  handle.lease = leaseOf(server, port);
  open(server, port);
}

export function watchListeners(isSupervised: boolean): void {
  const obtain = descriptorSource.obtain.bind(descriptorSource);
  descriptorSource.obtain = (owner, request, done) => {
    const isShared = isSupervised && request.fd === undefined && (!request.exclusive || request.reusePort);
    if (!(owner instanceof Server)) obtain(owner, request, done);
    else if (isShared) obtainShared(owner, request, done);
    else {
      obtain(owner, request, (fd, lease) => {
        done(fd, lease);
        adopt(owner);
      });
    }
  };
}
