// Loaded ahead of the application.

import * as Sentry from '@sentry/node';

const profiler = process.env.PROFILE && (await import('@sentry/profiling-node')).nodeProfilingIntegration();
Sentry.init({
  tracesSampleRate: 1,
  ...(profiler && { integrations: [profiler], profileSessionSampleRate: 1, profileLifecycle: 'trace' }),
});
globalThis.Sentry = Sentry;
