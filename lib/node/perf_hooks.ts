import { ERR_NOT_IMPLEMENTED } from '../internal/errors/common';
import { createHistogram, monitorEventLoopDelay } from '../internal/performance/histogram';
import { eventLoopUtilization } from '../internal/performance/node-timing';
import { timerify } from '../internal/performance/timerify';
import * as web from '../web/performance';

export default {
  ...web,
  monitorEventLoopDelay,
  eventLoopUtilization,
  timerify,
  createHistogram,
  createSlidingWindowHistogram(): never {
    throw ERR_NOT_IMPLEMENTED('perf_hooks.createSlidingWindowHistogram()');
  },
  importHistogram(): never {
    throw ERR_NOT_IMPLEMENTED('perf_hooks.importHistogram()');
  },
  // The values of v8::GCType and v8::GCCallbackFlags.
  constants: {
    NODE_PERFORMANCE_GC_MAJOR: 4,
    NODE_PERFORMANCE_GC_MINOR: 1,
    NODE_PERFORMANCE_GC_MINOR_MARK_SWEEP: 2,
    NODE_PERFORMANCE_GC_INCREMENTAL: 8,
    NODE_PERFORMANCE_GC_WEAKCB: 16,
    NODE_PERFORMANCE_GC_FLAGS_NO: 0,
    NODE_PERFORMANCE_GC_FLAGS_CONSTRUCT_RETAINED: 2,
    NODE_PERFORMANCE_GC_FLAGS_FORCED: 4,
    NODE_PERFORMANCE_GC_FLAGS_SYNCHRONOUS_PHANTOM_PROCESSING: 8,
    NODE_PERFORMANCE_GC_FLAGS_ALL_AVAILABLE_GARBAGE: 16,
    NODE_PERFORMANCE_GC_FLAGS_ALL_EXTERNAL_MEMORY: 32,
    NODE_PERFORMANCE_GC_FLAGS_SCHEDULE_IDLE: 64,
  },
};
