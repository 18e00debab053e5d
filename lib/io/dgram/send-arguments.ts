// Reads the arguments of socket.send(): (message[, offset, length][, port][, address][, callback]).

import { Buffer } from '../../core/buffer/buffer';
import { ERR_BUFFER_OUT_OF_BOUNDS } from '../../core/buffer/errors';
import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { checkString } from '../../core/errors/validate';
import { toPort } from '../net/address';
import { ERR_SOCKET_DGRAM_IS_CONNECTED } from './errors';
import type { Datagram, SendCallback } from './handle';

function toBytes(piece: unknown, name = 'buffer', whole = piece): Uint8Array {
  if (piece instanceof Uint8Array) return piece;
  if (typeof piece === 'string') return Buffer.from(piece);
  if (ArrayBuffer.isView(piece)) return new Uint8Array(piece.buffer, piece.byteOffset, piece.byteLength);
  throw ERR_INVALID_ARG_TYPE(name, ['Buffer', 'TypedArray', 'DataView', 'string'], whole);
}

function join(message: unknown): Uint8Array {
  if (!Array.isArray(message)) return toBytes(message);
  return Buffer.concat(Array.from(message, (piece) => toBytes(piece, 'buffer list arguments', message)));
}

function slice(bytes: Uint8Array, offset: unknown, length: unknown): Uint8Array {
  const start = (offset as number) >>> 0;
  const end = start + ((length as number) >>> 0);
  if (start > bytes.length) throw ERR_BUFFER_OUT_OF_BOUNDS('offset');
  if (end > bytes.length) throw ERR_BUFFER_OUT_OF_BOUNDS('length');
  return bytes.subarray(start, end);
}

export function toDatagram(message: unknown, rest: unknown[], connected: boolean): Datagram {
  const end = rest.findIndex((value) => typeof value === 'function');
  const callback = end < 0 ? undefined : (rest[end] as SendCallback);
  if (end >= 0) rest.length = end;
  const sliced = connected ? typeof rest[1] === 'number' : Boolean(rest[2] || rest[3]);
  const bytes = sliced ? slice(toBytes(message), rest[0], rest[1]) : join(message);
  const port = rest[sliced ? 2 : 0];
  const host = rest[sliced ? 3 : 1] ?? undefined;
  if (connected) {
    if (port || host) throw ERR_SOCKET_DGRAM_IS_CONNECTED();
    return { bytes, host: undefined, port: 0, callback };
  }
  const portNumber = toPort(port, 'Port', false);
  if (host !== undefined) checkString(host, 'address');
  return { bytes, host, port: portNumber, callback };
}
