// For --import: adds the loader hook with which OpenTelemetry patches ES modules too.

import { register } from 'node:module';

register('@opentelemetry/instrumentation/hook.mjs', import.meta.url);
await import('./start.js');
