// Polyfills redefine the web's globals, test runners compare their objects, and old code reads RegExp.$1.
const { SocketAddress } = require('node:net');
const path = require('node:path');

const names = ['Response', 'TextEncoder', 'FormData', 'ReadableStream', 'Blob', 'URL', 'AbortController', 'atob'];
const { Blob: OwnBlob } = globalThis;
for (const name of names) {
  Object.defineProperty(globalThis, name, { value: 'polyfill' });
  console.log(name, JSON.stringify(Object.getOwnPropertyDescriptor(globalThis, name)));
}

// Jest looks at own enumerable properties alone, symbols included.
const plainValues = (object) =>
  Reflect.ownKeys(object)
    .filter((key) => Object.prototype.propertyIsEnumerable.call(object, key))
    .map((key) => (Object(object[key]) === object[key] ? plainValues(object[key]) : object[key]));
const file = (name, lastModified = 1) => new File(['a'], name, { lastModified });
const pairs = {
  'same blobs': [new OwnBlob(['a']), new OwnBlob(['a'])],
  sizes: [new OwnBlob(['a']), new OwnBlob(['ab'])],
  types: [new OwnBlob(['a']), new OwnBlob(['a'], { type: 'x/y' })],
  'same files': [file('a'), file('a')],
  names: [file('a'), file('b')],
  times: [file('a'), file('a', 2)],
  'same events': [new Event('a'), new Event('a')],
  events: [new Event('a'), new Event('b')],
  details: [new CustomEvent('a', { detail: 1 }), new CustomEvent('a', { detail: 2 })],
};
const { isDeepStrictEqual } = require('node:util');
for (const [name, [a, b]] of Object.entries(pairs))
  console.log(name, isDeepStrictEqual(a, b), isDeepStrictEqual(plainValues(a), plainValues(b)));
console.log('decoders', isDeepStrictEqual(new TextDecoder('utf-8'), new TextDecoder('utf-16le')));
console.log('addresses', isDeepStrictEqual(new SocketAddress({ port: 1 }), new SocketAddress({ port: 2 })));

for (const use of [path.join, path.resolve, path.normalize, path.relative]) {
  /(\w+):(\w+)/.test('lib:main');
  console.log(use('/srv//app/./..', '/srv/.git/'), RegExp.$2);
}
