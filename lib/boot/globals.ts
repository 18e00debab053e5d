// Every global that gyre adds. It adds none that Node lacks: packages take `self` or `postMessage` as
// the sign of a browser.

import { formatStack } from '../core/errors/stack';
import { defineLazy, defineLazyValue, lazy } from '../core/library/lazy';
import { onStart } from '../core/library/startup';
import { clearImmediate, setImmediate } from '../core/loop/immediates';
import { queueMicrotask } from '../core/loop/ticks';
import { clearInterval, clearTimeout, setInterval, setTimeout } from '../core/loop/timers';
import { prepareForTemporal } from '../core/temporal/hooks';
import { adjustGlobals } from './additions';

// As in Node, the others are plain properties, which stubs and polyfills can redefine.
const GETTERS = new Set<PropertyKey>(['Buffer', 'crypto', 'navigator', 'performance', 'sessionStorage']);
const ENUMERABLE = new Set<PropertyKey>(['atob', 'btoa', 'crypto', 'navigator', 'performance']);

/** Each of `names` is an export of the module, which loads when a script first reads one of them. */
function expose<Module>(load: () => Module, names: NoInfer<keyof Module & string>[]): void {
  const make = (name: keyof Module) => load()[name];
  for (const name of names) {
    if (GETTERS.has(name)) defineLazy(globalThis, name, make, ENUMERABLE.has(name));
    else defineLazyValue(globalThis, name, make, ENUMERABLE.has(name));
  }
}

function installLazyGlobals(): void {
  expose(() => require(import('../core/buffer/buffer')), ['Buffer']);
  expose(() => require(import('../host/console/global')), ['console']);
  expose(() => require(import('../core/events/abort')), ['AbortController', 'AbortSignal']);
  expose(() => require(import('../core/buffer/base64')), ['atob', 'btoa']);
  expose(() => require(import('../streams/web/blob')), ['Blob', 'File']);
  expose(() => require(import('../io/zlib/web-streams')), ['CompressionStream', 'DecompressionStream']);
  expose(() => require(import('../io/crypto/web/crypto')), ['crypto', 'Crypto']);
  expose(() => require(import('../io/crypto/web/crypto-key')), ['CryptoKey']);
  expose(() => require(import('../io/crypto/web/subtle')), ['SubtleCrypto']);
  expose(() => require(import('../core/errors/dom-exception')), ['DOMException', 'QuotaExceededError']);
  expose(() => require(import('../core/text/encoding')), ['TextDecoder', 'TextEncoder']);
  expose(() => require(import('../streams/web/encoding-streams')), ['TextDecoderStream', 'TextEncoderStream']);
  expose(() => require(import('../core/events/event')), ['CustomEvent', 'Event']);
  expose(() => require(import('../core/events/target')), ['EventTarget']);
  expose(() => require(import('../protocols/fetch/form-data')), ['FormData']);
  expose(() => require(import('../protocols/fetch/headers')), ['Headers']);
  expose(() => require(import('../protocols/fetch/request')), ['Request']);
  expose(() => require(import('../protocols/fetch/response')), ['Response']);
  expose(() => require(import('../protocols/fetch/websocket')), ['CloseEvent', 'ErrorEvent', 'WebSocket']);
  expose(
    () => require(import('../api/web/messaging')),
    ['BroadcastChannel', 'MessageChannel', 'MessageEvent', 'MessagePort'],
  );
  expose(() => require(import('../host/process/navigator')), ['navigator', 'Navigator']);
  expose(
    () => require(import('../core/performance/performance')),
    [
      'performance',
      'Performance',
      'PerformanceEntry',
      'PerformanceMark',
      'PerformanceMeasure',
      'PerformanceObserver',
      'PerformanceObserverEntryList',
      'PerformanceResourceTiming',
    ],
  );
  expose(
    () => require(import('../streams/web/streams')),
    [
      'ByteLengthQueuingStrategy',
      'CountQueuingStrategy',
      'ReadableByteStreamController',
      'ReadableStream',
      'ReadableStreamBYOBReader',
      'ReadableStreamBYOBRequest',
      'ReadableStreamDefaultController',
      'ReadableStreamDefaultReader',
      'TransformStream',
      'TransformStreamDefaultController',
      'WritableStream',
      'WritableStreamDefaultController',
      'WritableStreamDefaultWriter',
    ],
  );
  expose(() => require(import('../core/url/url')), ['URL']);
  expose(() => require(import('../core/url/search-params')), ['URLSearchParams']);
  expose(() => require(import('../core/url/pattern/url-pattern')), ['URLPattern']);
  expose(() => require(import('../core/temporal/temporal')), ['Temporal']);
  expose(() => require(import('../io/storage/storage')), ['Storage']);
  expose(() => require(import('../io/storage/session')), ['sessionStorage']);
}

const fetching = lazy(() => require(import('../protocols/fetch/fetch')));
const cloning = lazy(() => require(import('../core/messaging/structured-clone')));

// These two are functions from the start, so that looking at them loads nothing.
function fetch(input: string, init: object | undefined = undefined): Promise<unknown> {
  return fetching().fetch(input, init);
}

function structuredClone(...args: [value: unknown, options?: unknown]): unknown {
  return cloning().structuredClone(...args);
}

export function installGlobals(): void {
  Object.assign(globalThis, {
    global: globalThis,
    clearImmediate,
    setImmediate,
    clearInterval,
    clearTimeout,
    setInterval,
    setTimeout,
    queueMicrotask,
    structuredClone,
    fetch,
  });
  const hidden = { writable: true, configurable: true };
  Object.defineProperty(globalThis, 'process', { ...hidden, value: process });
  Object.defineProperty(globalThis, Symbol.toStringTag, { value: 'global', configurable: true });
  Object.defineProperty(Error, 'prepareStackTrace', { ...hidden, value: formatStack });
  installLazyGlobals();
  prepareForTemporal();
  onStart(adjustGlobals);
}
