// What Node streams need to know of web streams, without loading them.

import { lazy } from '../../core/library/lazy';

type Adapters<Name extends string> = Record<Name, (stream: unknown, options?: unknown) => unknown>;
type Kind = 'readable' | 'writable' | 'duplex';

export const toWeb = lazy(() => require(import('../adapters/to-web')) as unknown as Adapters<`${Kind}ToWeb`>);
export const fromWeb = lazy(() => require(import('../adapters/from-web')) as unknown as Adapters<`${Kind}FromWeb`>);

// The readable-stream package looks for the same registered symbols.
/** Holds `{ promise }`, which settles when the web stream closes or fails, and takes no lock. */
export const kClosedPromise = Symbol.for('nodejs.webstream.isClosedPromise');
/** Holds a method that fails the web stream, as its controller's error() does. */
export const kFailStream = Symbol.for('nodejs.webstream.controllerErrorFunction');

export interface ObservableWebStream {
  [kClosedPromise]: { promise: Promise<void> };
  [kFailStream](error: unknown): void;
}

export type Chunks = AsyncIterable<unknown> | Iterable<unknown>;
/** The next chunk waits for the promise, if there is one. */
export type ChunkVisitor = (chunk: unknown) => Promise<void> | undefined;

/** Holds a method that does what forEachChunk() does, or returns undefined if a script has changed how it iterates. */
export const kEachChunk = Symbol('eachChunk');

export function forEachChunk(chunks: Chunks, visit: ChunkVisitor): Promise<void> {
  const stream = chunks as { [kEachChunk]?(visit: ChunkVisitor): Promise<void> | undefined } | undefined;
  return stream?.[kEachChunk]?.(visit) ?? iterate(chunks, visit);
}

async function iterate(chunks: Chunks, visit: ChunkVisitor): Promise<void> {
  for await (const chunk of chunks) {
    const pause = visit(chunk);
    if (pause !== undefined) await pause;
  }
}
