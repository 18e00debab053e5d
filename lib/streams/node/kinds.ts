// Tells kinds of stream apart by their methods, since a stream may come from any package.

import type { AnyStream, Destination, Source } from './types';

type Shape = Record<PropertyKey, unknown> | null | undefined;

function can(value: unknown, method: PropertyKey): boolean {
  return typeof (value as Shape)?.[method] === 'function';
}

export function isNodeStream(value: unknown): value is AnyStream {
  const stream = value as AnyStream | null | undefined;
  if (stream?._readableState || stream?._writableState) return true;
  return can(value, 'on') && (can(value, 'write') || can(value, 'pipe'));
}

export function isSource(value: unknown): value is Source {
  if (!can(value, 'pipe') || !can(value, 'on')) return false;
  // A Writable inherits a pipe() too.
  const { _readableState: reading, _writableState: writing } = value as AnyStream;
  return !writing || (Boolean(reading) && reading?.readable !== false);
}

export function isDestination(value: unknown): value is Destination {
  if (!can(value, 'write') || !can(value, 'on')) return false;
  const { _readableState: reading, _writableState: writing } = value as AnyStream;
  return !reading || writing?.writable !== false;
}

export function isWebReadable(value: unknown): value is ReadableStream {
  return can(value, 'getReader') && can(value, 'pipeThrough') && can(value, 'cancel') && !isNodeStream(value);
}

export function isWebWritable(value: unknown): value is WritableStream {
  return can(value, 'getWriter') && can(value, 'abort') && !isNodeStream(value);
}

export function isWebTransform(value: unknown): value is TransformStream {
  const pair = value as Shape;
  return typeof pair?.readable === 'object' && typeof pair.writable === 'object' && !isNodeStream(value);
}

export function isWebStream(value: unknown): value is ReadableStream | WritableStream | TransformStream {
  return isWebReadable(value) || isWebWritable(value) || isWebTransform(value);
}

export function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return can(value, Symbol.asyncIterator);
}

export function isIterable(value: unknown): value is AsyncIterable<unknown> | Iterable<unknown> {
  return can(value, Symbol.asyncIterator) || can(value, Symbol.iterator);
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return can(value, 'then');
}

export function isClientRequest(value: unknown): value is { abort(): void } {
  return can(value, 'setHeader') && can(value, 'abort');
}

export function isServerResponse(value: unknown): boolean {
  return can(value, 'assignSocket') && can(value, 'writeHead');
}

/** Of HTTP/1. A client's response is the same class, but has a `req`. */
export function isServerRequest(value: unknown): value is { socket: unknown } {
  const message = value as Shape;
  return can(value, '_dump') && message?.req === undefined;
}
