// Where web-streams-polyfill differs from Node in ways that scripts notice.

import * as polyfill from 'web-streams-polyfill';

type Method = (this: unknown, ...args: unknown[]) => unknown;

function wrap(owner: object, name: string | symbol, around: (original: Method) => Method): void {
  const original: Method = Reflect.get(owner, name);
  const wrapped = Object.defineProperties(around(original), {
    name: { value: original.name },
    length: { value: original.length },
  });
  Reflect.set(owner, name, wrapped);
}

// Scripts tell "already closed" and "locked" from other faults by the code.
function addCode(owner: object, names: (string | symbol)[], code: string, when: RegExp): void {
  for (const name of names) {
    wrap(
      owner,
      name,
      (original) =>
        function (...args) {
          try {
            return original.apply(this, args);
          } catch (error) {
            if (error instanceof TypeError && !('code' in error) && when.test(error.message))
              Object.assign(error, { code });
            throw error;
          }
        },
    );
  }
}

// The library keeps its state in enumerable properties that form cycles, where the standard has hidden slots.
function hideStateFromJson(): void {
  for (const [name, Class] of Object.entries(polyfill)) {
    if (name.includes('Stream'))
      Object.defineProperty(Class.prototype, 'toJSON', { value: () => ({}), writable: true, configurable: true });
  }
}

export function correctLibrary(): void {
  hideStateFromJson();
  const wrongState = /locked|state|closed/;
  for (const [Class, ...names] of [
    [polyfill.ReadableStream, 'getReader', 'values', 'tee', 'pipeThrough', Symbol.asyncIterator],
    [polyfill.WritableStream, 'getWriter'],
    [polyfill.ReadableStreamDefaultController, 'enqueue', 'close'],
    [polyfill.ReadableByteStreamController, 'enqueue', 'close'],
    [polyfill.TransformStreamDefaultController, 'enqueue'],
  ] as const) {
    addCode(Class.prototype, names, 'ERR_INVALID_STATE', wrongState);
  }
  addCode(polyfill.ReadableStream, ['from'], 'ERR_ARG_NOT_ITERABLE', /./);

  // The library makes its views with the given view's constructor, and Buffer's is deprecated.
  wrap(
    polyfill.ReadableStreamBYOBReader.prototype,
    'read',
    (original) =>
      function (view, options) {
        const isBytes = view instanceof Uint8Array && view.length > 0;
        return original.call(this, isBytes ? new Uint8Array(view.buffer, view.byteOffset, view.length) : view, options);
      },
  );
}
