// What `session.socket` and `request.socket` give: the real socket's facts, without the means to disturb
// the frames on it.

import type { Socket } from './carrier';
import { words } from './constants';
import { ERR_HTTP2_NO_SOCKET_MANIPULATION, ERR_HTTP2_SOCKET_UNBOUND } from './errors';
import type { Http2Session } from './session';
import type { Http2Stream } from './stream';
import { kConnection, kExchange } from './symbols';

const SESSION_OWNS = new Set<PropertyKey>(words('setTimeout ref unref'));
const SESSION_FORBIDS = new Set<PropertyKey>(
  words('destroy emit end pause read resume write setEncoding setKeepAlive setNoDelay'),
);
const STREAM_OWNS = new Set<PropertyKey>(words('on once end emit destroy readable writable destroyed'));
const STREAM_FORBIDS = new Set<PropertyKey>(words('write read pause resume'));

/** `holder(key)` is the object that stands in for the socket for that property. */
function standIn(target: object, forbidden: Set<PropertyKey>, holder: (key: PropertyKey) => object): Socket {
  const checked = (key: PropertyKey) => {
    if (forbidden.has(key)) throw ERR_HTTP2_NO_SOCKET_MANIPULATION();
    return holder(key);
  };
  return new Proxy(target, {
    get(_, key) {
      const object = checked(key);
      const value = Reflect.get(object, key);
      return typeof value === 'function' && key !== 'constructor' ? value.bind(object) : value;
    },
    set: (_, key, value) => Reflect.set(checked(key), key, value),
    has: (_, key) => key in target || key in holder(key),
    getPrototypeOf: () => Reflect.getPrototypeOf(holder('')),
  }) as Socket;
}

export function sessionSocket(session: Http2Session): Socket {
  return standIn(session, SESSION_FORBIDS, (key) => {
    const holder = SESSION_OWNS.has(key) ? session : session[kConnection].socket;
    if (!holder) throw ERR_HTTP2_SOCKET_UNBOUND();
    return holder;
  });
}

const streamSockets = new WeakMap<Http2Stream, Socket>();

export function streamSocket(stream: Http2Stream): Socket {
  const { connection } = stream[kExchange];
  return streamSockets.getOrInsertComputed(stream, () =>
    standIn(stream, STREAM_FORBIDS, (key) => {
      if (STREAM_OWNS.has(key)) return stream;
      return (key === 'setTimeout' ? stream.session : connection.socket) ?? stream;
    }),
  );
}
