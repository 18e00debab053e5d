// The private members of zlib's streams: `_handle` for minizlib (tar), ssh2 and pngjs, and the rest for pngjs.

import { FastBuffer } from '../core/buffer/buffer';
import { lazy } from '../core/library/lazy';
import { CodecStream, kPlan } from '../io/zlib/stream';

const handles = lazy(() => require(import('./zlib-handle')));

const MEMBERS: Record<string, (stream: CodecStream) => unknown> = {
  _chunkSize: (stream) => stream[kPlan].chunkSize,
  _finishFlushFlag: (stream) => stream[kPlan].finishFlush,
  _outBuffer: (stream) => new FastBuffer(stream[kPlan].chunkSize),
  _outOffset: () => 0,
  _writeState: () => new Uint32Array(2),
};

function keep(stream: CodecStream, name: string, value: unknown): unknown {
  Object.defineProperty(stream, name, { value, writable: true, configurable: true });
  return value;
}

for (const [name, make] of Object.entries(MEMBERS)) {
  Object.defineProperty(CodecStream.prototype, name, {
    configurable: true,
    get(this: CodecStream) {
      return this[kPlan] && keep(this, name, make(this));
    },
    set(this: CodecStream, value: unknown) {
      keep(this, name, value);
    },
  });
}

Object.defineProperty(CodecStream.prototype, '_handle', {
  configurable: true,
  get(this: CodecStream) {
    return handles().handleOf(this);
  },
  set(this: CodecStream, handle: unknown) {
    handles().setHandle(this, handle);
  },
});
