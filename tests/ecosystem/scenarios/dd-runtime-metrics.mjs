// dd-trace with runtime metrics.
// needs: postgres
// needs: redis
import { traceWithDatadog } from './support/datadog.mjs';
import { assertIncludes } from './support/traced-app.mjs';

await traceWithDatadog({
  env: { DD_RUNTIME_METRICS_ENABLED: true, DD_RUNTIME_METRICS_FLUSH_INTERVAL: 500 },
  check({ sent }) {
    const lines = sent.filter(({ url }) => /dogstatsd/.test(url)).flatMap(({ body }) => body.toString().split('\n'));
    const metrics = lines.map((line) => line.split(':')[0].replace('runtime.node.', ''));
    console.log([...new Set(metrics)].sort().join(' '));
    assertIncludes(metrics, ['event_loop.delay.max', 'gc.pause.max', 'mem.heap_used', 'cpu.user']);
  },
});
console.log('ok dd-runtime-metrics');
