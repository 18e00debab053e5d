// Every global that gyre adds. It adds none that Node lacks: packages take `self` or `postMessage` as
// the sign of a browser.

import { formatStack } from '../core/errors/stack';
import { defineLazy, lazy } from '../core/library/lazy';
import { clearImmediate, setImmediate } from '../core/loop/immediates';
import { queueMicrotask } from '../core/loop/ticks';
import { clearInterval, clearTimeout, setInterval, setTimeout } from '../core/loop/timers';

// The module that exports each, under the global's own name.
const LAZY_GLOBALS: Record<string, string[]> = {
  '../core/buffer/buffer': ['Buffer'],
  '../io/console/global': ['console'],
  '../core/events/abort': ['AbortController', 'AbortSignal'],
  '../core/text/base64': ['atob', 'btoa'],
  '../streams/web/blob': ['Blob', 'File'],
  '../io/zlib/web-streams': ['CompressionStream', 'DecompressionStream'],
  '../io/crypto/web/crypto': ['crypto', 'Crypto'],
  '../api/web/subtle-crypto': ['CryptoKey', 'SubtleCrypto'],
  '../core/errors/dom-exception': ['DOMException', 'QuotaExceededError'],
  '../core/text/encoding': ['TextDecoder', 'TextEncoder'],
  '../streams/web/encoding-streams': ['TextDecoderStream', 'TextEncoderStream'],
  '../api/web/event-target': ['CustomEvent', 'Event', 'EventTarget'],
  '../protocols/fetch/fetch': ['CloseEvent', 'ErrorEvent', 'FormData', 'Headers', 'Request', 'Response', 'WebSocket'],
  '../api/web/messaging': ['BroadcastChannel', 'MessageChannel', 'MessageEvent', 'MessagePort'],
  '../host/process/navigator': ['navigator', 'Navigator'],
  '../core/performance/performance': [
    'performance',
    'Performance',
    'PerformanceEntry',
    'PerformanceMark',
    'PerformanceMeasure',
    'PerformanceObserver',
    'PerformanceObserverEntryList',
    'PerformanceResourceTiming',
  ],
  '../streams/web/streams': [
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
  '../api/web/url': ['URL', 'URLSearchParams'],
};
const ENUMERABLE = new Set(['atob', 'btoa', 'crypto', 'navigator', 'performance']);

const fetching = lazy(() => require('../protocols/fetch/fetch'));
const cloning = lazy(() => require('../core/messaging/structured-clone'));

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
