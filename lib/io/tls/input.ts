// The forms in which options carry bytes and protocol names.

import { Buffer, FastBuffer } from '../../core/buffer/buffer';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_OUT_OF_RANGE } from '../../core/errors/common';

export type Material = string | ArrayBufferView;

export function toBytes(value: unknown, name: string): ArrayBufferView {
  if (typeof value === 'string') return Buffer.from(value);
  if (ArrayBuffer.isView(value)) return value;
  throw ERR_INVALID_ARG_TYPE(name, ['string', 'Buffer', 'TypedArray', 'DataView'], value);
}

export function viewOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer {
  return new FastBuffer(buffer as ArrayBuffer, byteOffset, byteLength);
}

/** Native code gives empty bytes for nothing. */
export function bufferIfAny(bytes: ArrayBuffer): Buffer | undefined {
  return bytes.byteLength > 0 ? new FastBuffer(bytes) : undefined;
}

/** An option that takes one value or many. */
export function listOf<T>(option: T | readonly T[] | undefined): readonly T[] {
  if (Array.isArray(option)) return option;
  return option ? [option as T] : [];
}

/** ALPN names as they go on the wire, each after its length. */
export function encodeProtocols(protocols: unknown): Buffer | undefined {
  if (ArrayBuffer.isView(protocols)) return Buffer.from(viewOf(protocols));
  if (!Array.isArray(protocols)) return undefined;
  return Buffer.concat(
    protocols.flatMap((protocol, index) => {
      const name = Buffer.from(protocol);
      if (name.length === 0) throw ERR_INVALID_ARG_VALUE(`protocols[${index}]`, protocol, 'must not be empty');
      if (name.length <= 255) return [Uint8Array.of(name.length), name];
      throw Object.assign(ERR_OUT_OF_RANGE(`protocols[${index}]`, '<= 255', name.length), {
        message: `The byte length of the protocol at index ${index} exceeds the maximum length. It must be <= 255. Received ${name.length}`,
      });
    }),
  );
}

export function convertALPNProtocols(protocols: unknown, target: { ALPNProtocols?: unknown }): void {
  const encoded = encodeProtocols(protocols);
  if (encoded) target.ALPNProtocols = encoded;
}
