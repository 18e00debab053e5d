// Sentry's profiler, an addon that uses V8's, samples the handler.
// needs: postgres
// needs: redis
import { traceWithSentry } from './support/sentry.mjs';
import { assertIncludes } from './support/traced-app.mjs';

await traceWithSentry({
  env: { PROFILE: 1 },
  check({ items }) {
    const frames = items.flatMap((item) => item.profile?.frames ?? []);
    assertIncludes(
      frames.map((frame) => frame.function),
      ['handleUser'],
    );
  },
});
console.log('ok sentry-profiling');
