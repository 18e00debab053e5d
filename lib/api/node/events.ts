import { addAbortListener } from '../../core/events/abort-listener';
import {
  captureRejectionSymbol,
  type EmitterOptions,
  EventEmitter,
  errorMonitor,
  initEmitter,
} from '../../core/events/emitter';
import { getEventListeners, getMaxListeners, listenerCount, setMaxListeners } from '../../core/events/introspection';
import { on, once } from '../../core/events/once';
import { defineLazyValue } from '../../core/library/lazy';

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
defineLazyValue(
  EventEmitter,
  'EventEmitterAsyncResource',
  () => require(import('../../core/events/async-resource')).EventEmitterAsyncResource,
);

export default EventEmitter;
