// A socket that @mswjs/interceptors has taken over. That package replaces methods of the socket's handle to play the
// peer. To let a request through, it opens a real socket, relays what that reads, and borrows its handle for writing.

import { ownerOf } from '../core/process/handles';
import type { AddressInfo } from '../io/net/address';
import { Socket } from '../io/net/socket';
import type { StreamHandle } from '../io/net/stream-handle';
import { kStarted } from '../io/tls/facts';
import type { TLSSocket } from '../io/tls/socket';
import type { BufferedWrite } from '../streams/node/types';

type Done = (error?: Error | null) => void;
type Question = 'getCipher' | 'getSession' | 'getEphemeralKeyInfo';

/** With what the interceptor may have put on it. */
type MockedHandle = StreamHandle & {
  getsockname?(into: Partial<AddressInfo>): void;
  getpeername?(into: Partial<AddressInfo>): void;
  getALPNNegotiatedProtocol?(): string | false;
} & Partial<Record<Question, () => unknown>>;

const { _write, _writev, _final } = Socket.prototype;

const handleOf = (socket: Socket) => socket._handle as MockedHandle | null;

/** The real socket whose handle this one has borrowed. Only that one hears when its writes are done. */
function lenderOf<Kind extends Socket>(socket: Kind): Kind | undefined {
  const owner = ownerOf(socket._handle?.id ?? 0);
  return owner === socket ? undefined : (owner as Kind | undefined);
}

export function writeGeneric(this: Socket, isList: boolean, data: unknown, encoding: BufferEncoding, done: Done): void {
  const lender = lenderOf(this);
  if (lender) {
    const writes = isList ? (data as BufferedWrite[]) : [{ chunk: data, encoding }];
    lender.cork();
    for (const write of writes)
      lender.write(write.chunk, write.encoding as BufferEncoding, write === writes.at(-1) ? done : undefined);
    lender.uncork();
  } else if (isList) {
    _writev.call(this, data as BufferedWrite[], done);
  } else {
    _write.call(this, data as string, encoding, done);
  }
}

/** Gives `target` its own, unlisted copy of each member. */
function override(target: object, members: object): void {
  for (const [key, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(members)))
    Object.defineProperty(target, key, { ...descriptor, enumerable: false });
}

type Routed = Socket & { _writeGeneric: typeof writeGeneric };

const ROUTED_WRITES = {
  _write(this: Routed, chunk: unknown, encoding: BufferEncoding, done: Done): void {
    this._writeGeneric(false, chunk, encoding, done);
  },
  _writev(this: Routed, writes: BufferedWrite[], done: Done): void {
    this._writeGeneric(true, writes, '' as BufferEncoding, done);
  },
};

function mockedAddress(socket: Socket, getter: 'getsockname' | 'getpeername'): Partial<AddressInfo> | undefined {
  const fill = handleOf(socket)?.[getter];
  if (!fill) return undefined;
  const address = {};
  fill(address);
  return address;
}

function followHandle(socket: Socket): void {
  const { emit, address } = socket;
  let hasClosed = false;
  const peer = (field: keyof AddressInfo, name: string) =>
    mockedAddress(socket, 'getpeername')?.[field] ?? Reflect.get(Socket.prototype, name, socket);
  override(socket, {
    // The interceptor emits 'close' itself once the real socket has closed the handle.
    emit(event: string | symbol, ...args: unknown[]): boolean {
      if (event === 'close' && hasClosed) return false;
      hasClosed ||= event === 'close';
      return emit.call(socket, event, ...args);
    },
    _final(done: Done): void {
      const lender = lenderOf(socket);
      if (lender) lender.end(() => done());
      else _final.call(socket, done);
    },
    address: () => mockedAddress(socket, 'getsockname') ?? address.call(socket),
    get remoteAddress() {
      return peer('address', 'remoteAddress');
    },
    get remotePort() {
      return peer('port', 'remotePort');
    },
    get remoteFamily() {
      return peer('family', 'remoteFamily');
    },
  });
}

/** The interceptor plays a handshake by calling the handle, or says by 'secure' that the real socket's is done. */
function followHandshake(socket: TLSSocket): void {
  const equip = (handle: MockedHandle | null) =>
    handle &&
    Object.assign(handle, {
      getALPNNegotiatedProtocol: () => lenderOf(socket)?.alpnProtocol ?? false,
      onhandshakedone: () => socket.emit('secure'),
      onnewsession: (_id: unknown, session: Buffer) => socket.emit('session', session),
    });
  let handle = equip(socket._handle);
  override(socket, {
    get _handle() {
      return handle;
    },
    set _handle(given) {
      if (given !== handle) handle = equip(given);
    },
  });
  for (const question of ['getCipher', 'getSession', 'getEphemeralKeyInfo'] as const) {
    const askTls: () => unknown = socket[question];
    override(socket, { [question]: () => handle?.[question]?.() ?? askTls.call(socket) });
  }
  socket.prependListener('secure', () => {
    const lender = lenderOf(socket);
    socket._secureEstablished = true;
    socket.secureConnecting = false;
    socket.alpnProtocol = handle?.getALPNNegotiatedProtocol() ?? false;
    if (!lender) return;
    const { authorized, authorizationError, servername } = lender;
    Object.assign(socket, { [kStarted]: true, authorized, authorizationError, servername });
  });
}

/** `target` is a socket, or a prototype of sockets. */
export function intercept(target: Socket, _writeGeneric: unknown): void {
  override(target, { _writeGeneric, ...ROUTED_WRITES });
  if (!Object.hasOwn(target, '_handle')) return;
  followHandle(target);
  if (kStarted in target) followHandshake(target as TLSSocket);
}
