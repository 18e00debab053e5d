import { trace } from './traced-app.mjs';

/** `check` also gets every line of JSON in the envelopes that Sentry has sent. */
export function traceWithSentry({ env, check }) {
  return trace({
    args: ['--import', './sentry-init.mjs', 'app.cjs'],
    env: (port) => ({ SENTRY_DSN: `http://key@127.0.0.1:${port}/1`, ...env }),
    check(seen) {
      const lines = seen.sent.flatMap(({ body }) => body.toString().split('\n'));
      check({ ...seen, items: lines.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line)) });
    },
  });
}
