import { ERR_NOT_IMPLEMENTED } from '../../core/errors/common';
import { createHistogram, monitorEventLoopDelay } from '../../core/performance/histogram';
import { eventLoopUtilization } from '../../core/performance/node-timing';
import * as web from '../../core/performance/performance';
import { timerify } from '../../core/performance/timerify';

const { wantsResourceTiming: _, ...published } = web;

export default {
  ...published,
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
