// Sentry on a CommonJS app: errors and spans arrive.
// needs: postgres
// needs: redis
import assert from 'node:assert/strict';
import { traceWithSentry } from './support/sentry.mjs';
import { assertPropagated, REQUESTS, ROUTE } from './support/traced-app.mjs';

await traceWithSentry({
  check({ items, ...seen }) {
    const error = items.find((item) => item.exception)?.exception.values[0];
    assert.equal(error.value, 'boom 42');
    assert.match(error.stacktrace.frames.at(-1).context_line, /orderId/);
    const names = items.flatMap((item) => item.items ?? []).flatMap((span) => (span.span_id ? span.name : []));
    assert.equal(names.filter((name) => name === ROUTE).length, REQUESTS);
    assert.ok(names.some((name) => /SELECT/.test(name)));
    assertPropagated(seen, 'sentry-trace');
  },
});
console.log('ok sentry-cjs');
