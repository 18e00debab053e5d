// node:stream/consumers: all of a stream or an async iterable as one value.

import { Buffer, FastBuffer } from '../../core/buffer/buffer';
import { TextDecoder } from '../../core/text/encoding';
import { asBuffer } from './chunk';
import { type Chunks, forEachChunk } from './web';

/** Reads a chunk as a Blob does a part. */
function bytesOf(chunk: unknown): Uint8Array {
  if (ArrayBuffer.isView(chunk)) return asBuffer(chunk);
  return chunk instanceof ArrayBuffer ? new Uint8Array(chunk) : Buffer.from(String(chunk));
}

export async function bytes(stream: Chunks): Promise<Uint8Array<ArrayBuffer>> {
  const parts: Uint8Array[] = [];
  let size = 0;
  await forEachChunk(stream, (chunk) => {
    size += parts[parts.push(bytesOf(chunk)) - 1].length;
  });
  const whole = new Uint8Array(size);
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

export async function arrayBuffer(stream: Chunks): Promise<ArrayBuffer> {
  return (await bytes(stream)).buffer;
}

export async function buffer(stream: Chunks): Promise<Buffer> {
  return new FastBuffer(await arrayBuffer(stream));
}

export async function blob(stream: Chunks): Promise<object> {
  const { Blob } = require(import('../web/blob'));
  return new Blob([await bytes(stream)]);
}

export async function text(stream: Chunks): Promise<string> {
  const decoder = new TextDecoder();
  let whole = '';
  await forEachChunk(stream, (chunk) => {
    whole += typeof chunk === 'string' ? chunk : decoder.decode(chunk as Uint8Array, { stream: true });
  });
  return whole + decoder.decode();
}

export async function json(stream: Chunks): Promise<unknown> {
  return JSON.parse(await text(stream));
}
