// OpenTelemetry auto-instrumentation of a CommonJS app: spans and metrics reach an OTLP collector.
// needs: postgres
// needs: redis
import assert from 'node:assert/strict';
import { assertIncludes, assertPropagated, REQUESTS, ROUTE, trace } from './support/traced-app.mjs';

await trace({
  args: ['--require', '@opentelemetry/auto-instrumentations-node/register', 'app.cjs'],
  env: (port) => ({
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${port}`,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_BSP_SCHEDULE_DELAY: 200,
    OTEL_BLRP_SCHEDULE_DELAY: 200,
    OTEL_METRIC_EXPORT_INTERVAL: 700,
    OTEL_METRIC_EXPORT_TIMEOUT: 600,
    OTEL_SERVICE_NAME: 'app',
  }),
  check(seen) {
    const batches = (path) =>
      seen.sent.filter(({ url, body }) => url === path && body.length > 0).map(({ body }) => JSON.parse(body));
    const spans = batches('/v1/traces')
      .flatMap((batch) => batch.resourceSpans)
      .flatMap((resource) => resource.scopeSpans)
      .flatMap(({ scope, spans }) =>
        spans.map((span) => ({ ...span, library: scope.name.split('instrumentation-')[1] })),
      );
    const roots = spans.filter((span) => span.name === ROUTE);
    assert.equal(roots.length, REQUESTS);
    for (const root of roots) {
      const libraries = spans.filter((span) => span.traceId === root.traceId).map((span) => span.library);
      assertIncludes(libraries, ['pg', 'ioredis', 'undici', 'http']);
    }
    assertPropagated(seen, 'traceparent');
    assert.match(seen.stdout, /"trace_id"/);
    const metrics = batches('/v1/metrics')
      .flatMap((batch) => batch.resourceMetrics)
      .flatMap((resource) => resource.scopeMetrics)
      .flatMap((scope) => scope.metrics.map((metric) => metric.name));
    assertIncludes(metrics, ['http.server.request.duration', 'nodejs.eventloop.delay.p99', 'v8js.gc.duration']);
  },
});
console.log('ok otel-cjs');
