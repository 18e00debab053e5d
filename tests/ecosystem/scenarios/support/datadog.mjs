import assert from 'node:assert/strict';
import { unpack } from 'msgpackr';
import { assertIncludes, assertPropagated, REQUESTS, ROUTE, trace } from './traced-app.mjs';

/** Checks what dd-trace always does. `check` also gets the spans. */
export function traceWithDatadog({ args = ['--require', 'dd-trace/init', 'app.cjs'], env, paths, check }) {
  return trace({
    args,
    paths,
    env: (port) => ({
      DD_TRACE_AGENT_URL: `http://127.0.0.1:${port}`,
      DD_DOGSTATSD_HOST: '127.0.0.1',
      DD_DOGSTATSD_PORT: port,
      DD_TRACE_FLUSH_INTERVAL: 200,
      DD_LOGS_INJECTION: true,
      ...env,
    }),
    async check(seen) {
      const spans = seen.sent.filter(({ url }) => /traces/.test(url)).flatMap(({ body }) => unpack(body).flat());
      const roots = spans.filter((span) => span.resource === ROUTE);
      assert.equal(roots.length, REQUESTS);
      for (const root of roots) {
        const names = spans.filter((span) => span.trace_id === root.trace_id).map((span) => span.name);
        assertIncludes(names, ['pg.query', 'redis.command', 'http.request']);
      }
      assertPropagated(seen, 'x-datadog-trace-id');
      assert.match(seen.stdout, /"trace_id"/);
      await check?.({ ...seen, spans });
    },
  });
}
