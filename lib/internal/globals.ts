// Every global that gyre adds. It adds none that Node lacks: packages take `self` or `postMessage` as
// the sign of a browser.

import { formatStack } from './errors/stack';
import { defineLazy, lazy } from './lazy';
import { clearImmediate, setImmediate } from './loop/immediates';
import { queueMicrotask } from './loop/ticks';
import { clearInterval, clearTimeout, setInterval, setTimeout } from './loop/timers';

// The module that exports each, under the global's own name.
const LAZY_GLOBALS: Record<string, string[]> = {
  './buffer/buffer': ['Buffer'],
  './console/global': ['console'],
  '../web/abort': ['AbortController', 'AbortSignal'],
  '../web/base64': ['atob', 'btoa'],
  '../web/blob': ['Blob', 'File'],
  '../web/compression-streams': ['CompressionStream', 'DecompressionStream'],
  '../web/crypto': ['crypto', 'Crypto'],
  '../web/subtle-crypto': ['CryptoKey', 'SubtleCrypto'],
  '../web/dom-exception': ['DOMException', 'QuotaExceededError'],
  '../web/encoding': ['TextDecoder', 'TextEncoder'],
  '../web/encoding-streams': ['TextDecoderStream', 'TextEncoderStream'],
  '../web/event-target': ['CustomEvent', 'Event', 'EventTarget'],
  '../web/fetch': ['CloseEvent', 'ErrorEvent', 'FormData', 'Headers', 'Request', 'Response', 'WebSocket'],
  '../web/messaging': ['BroadcastChannel', 'MessageChannel', 'MessageEvent', 'MessagePort'],
  '../web/navigator': ['navigator', 'Navigator'],
  '../web/performance': [
    'performance',
    'Performance',
    'PerformanceEntry',
    'PerformanceMark',
    'PerformanceMeasure',
    'PerformanceObserver',
    'PerformanceObserverEntryList',
    'PerformanceResourceTiming',
  ],
  '../web/streams': [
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
  '../web/url': ['URL', 'URLSearchParams'],
};
const ENUMERABLE = new Set(['atob', 'btoa', 'crypto', 'navigator', 'performance']);

const fetching = lazy(() => require('../web/fetch'));
const cloning = lazy(() => require('../web/structured-clone'));

// These two are functions from the start, so that looking at them loads nothing.
function fetch(input: unknown, init: unknown = undefined): Promise<unknown> {
  return fetching().fetch(input, init);
}

function structuredClone(...args: unknown[]): unknown {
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
  for (const [specifier, names] of Object.entries(LAZY_GLOBALS)) {
    for (const name of names) defineLazy(globalThis, name, () => require(specifier)[name], ENUMERABLE.has(name));
  }
}
