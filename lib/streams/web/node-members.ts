// What lets finished(), addAbortSignal(), isDisturbed() and inspect() see into a web stream. This is the
// one file that reads the library's own fields; tests/js/web pins them.

import * as polyfill from 'web-streams-polyfill';
import { type InspectOptions, inspectInner, kInspect } from '../../core/classes/web-interface';
import { kClosedPromise, kFailStream } from '../node/web';

const kState = Symbol('state');
const kWatch = Symbol('watch');

type Watch = PromiseWithResolvers<void>;

interface Inside {
  [kState]: Inside['_state'];
  [kWatch]?: Watch;
  locked: boolean;
  _state: 'readable' | 'writable' | 'erroring' | 'errored' | 'closed';
  _storedError: unknown;
  _disturbed?: boolean;
  _readableStreamController?: { error(reason: unknown): void };
  _writableStreamController?: { error(reason: unknown): void };
}

// The standard has no way to watch a stream without locking it, so this watches its state change. The accessor is
// on the prototype: V8 makes an object's own in the old generation, from where it would keep the stream alive.
const WATCHED_STATE = {
  configurable: true,
  get(this: Inside) {
    return this[kState];
  },
  set(this: Inside, state: Inside['_state']) {
    this[kState] = state;
    if (this[kWatch] !== undefined) settle(this, this[kWatch]);
  },
};

function settle(stream: Inside, { resolve }: Watch): void {
  if (stream._state === 'closed') resolve();
  // The error is stored just after the state.
  else if (stream._state === 'errored') resolve(Promise.resolve().then(() => Promise.reject(stream._storedError)));
}

function watchClose(stream: Inside): Watch {
  if (stream[kWatch] !== undefined) return stream[kWatch];
  const watch: Watch = Promise.withResolvers();
  watch.promise.catch(() => {});
  stream[kWatch] = watch;
  settle(stream, watch);
  return watch;
}

function describeAs(prototype: object, name: string, fields: (value: never) => object): void {
  Object.defineProperty(prototype, kInspect, {
    configurable: true,
    writable: true,
    value(this: never, depth: number, options: InspectOptions) {
      return depth < 0 ? `[${name}]` : `${name} ${inspectInner(fields(this), options)}`;
    },
  });
}

export function addNodeMembers(): void {
  for (const [name, value] of Object.entries(polyfill)) Object.defineProperty(value, 'name', { value: name });
  const getter = (get: (this: Inside) => unknown) => ({ get, configurable: true });
  for (const [{ prototype }, open] of [
    [polyfill.ReadableStream, 'readable'],
    [polyfill.WritableStream, 'writable'],
  ] as const) {
    Object.defineProperties(prototype, {
      _state: WATCHED_STATE,
      [Symbol.for(`nodejs.stream.${open}`)]: getter(function () {
        return this._state === open;
      }),
      [Symbol.for('nodejs.stream.errored')]: getter(function () {
        return this._state === 'errored';
      }),
      [Symbol.for('nodejs.stream.disturbed')]: getter(function () {
        return this._disturbed;
      }),
      [kClosedPromise]: getter(function () {
        return watchClose(this);
      }),
      [kFailStream]: {
        value(this: Inside, reason: unknown) {
          (this._readableStreamController ?? this._writableStreamController)?.error(reason);
        },
      },
    });
  }

  describeAs(polyfill.ReadableStream.prototype, 'ReadableStream', (stream: Inside) => ({
    locked: stream.locked,
    state: stream._state,
    supportsBYOB: stream._readableStreamController instanceof polyfill.ReadableByteStreamController,
  }));
  describeAs(polyfill.WritableStream.prototype, 'WritableStream', ({ locked, _state }: Inside) => ({
    locked,
    state: _state,
  }));
  describeAs(
    polyfill.TransformStream.prototype,
    'TransformStream',
    ({ readable, writable }: polyfill.TransformStream) => ({ readable, writable }),
  );
}
