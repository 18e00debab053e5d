import { addAbortListener } from '../internal/events/abort-listener';
import {
  captureRejectionSymbol,
  type EmitterOptions,
  EventEmitter,
  errorMonitor,
  initEmitter,
} from '../internal/events/emitter';
import { getEventListeners, getMaxListeners, listenerCount, setMaxListeners } from '../internal/events/introspection';
import { on, once } from '../internal/events/once';
import { defineLazy } from '../internal/lazy';

Object.assign(EventEmitter, {
  EventEmitter,
  addAbortListener,
  captureRejectionSymbol,
  errorMonitor,
  getEventListeners,
  getMaxListeners,
  listenerCount,
  on,
  once,
  setMaxListeners,
  usingDomains: false,
  init(this: EventEmitter, options?: EmitterOptions) {
    initEmitter(this, options);
  },
});
defineLazy(
  EventEmitter,
  'EventEmitterAsyncResource',
  () => require('../internal/events/async-resource').EventEmitterAsyncResource,
);

export default EventEmitter;
