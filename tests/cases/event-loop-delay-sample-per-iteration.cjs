// dd-trace passes this on Node >= 26.5; if it throws, no runtime metric at all is sent.
const histogram = require('node:perf_hooks').monitorEventLoopDelay({ resolution: 4, samplePerIteration: true });
histogram.enable();
setTimeout(() => {
  for (const end = Date.now() + 60; Date.now() < end; );
  setTimeout(() => {
    histogram.disable();
    console.log(histogram.count > 0, histogram.max >= 50e6);
  }, 30);
}, 30);
