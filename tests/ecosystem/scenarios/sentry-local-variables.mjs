// Sentry's includeLocalVariables: a worker pauses the main thread at each exception, and reads its locals.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import * as Sentry from '@sentry/node';

const events = [];
Sentry.init({
  dsn: 'http://key@127.0.0.1:1/1',
  includeLocalVariables: true,
  beforeSend(event) {
    events.push(event);
    return null;
  },
});

function charge(orderId) {
  const customer = { name: 'Zoë' };
  throw new Error(`Cannot charge ${customer.name} for ${orderId}`);
}

// Nothing says when the worker has connected.
let vars;
for (let round = 0; round < 100 && !vars; round++) {
  await sleep(200);
  try {
    charge(round);
  } catch (error) {
    Sentry.captureException(error);
  }
  await Sentry.flush(2000);
  vars = events.at(-1).exception.values[0].stacktrace.frames.at(-1).vars;
  if (vars) assert.deepEqual(vars, { orderId: round, customer: { name: 'Zoë' } });
}
assert.ok(vars);
console.log('ok sentry-local-variables');
