// What an unhandled rejection leads to, in each mode of --unhandled-rejections.

import { inspectValue } from '../../core/errors/describe';
import { optionValue } from '../../core/library/options';
import { processEvents } from '../../core/process/emitter';
import { ending } from './lifecycle';
import { triggerUncaught } from './uncaught';

const ORIGINS =
  'This error originated either by throwing inside of an async function without a catch block, ' +
  'or by rejecting a promise which was not handled with .catch().';
const WARNING = 'UnhandledPromiseRejectionWarning';

const numbers = new WeakMap<Promise<unknown>, number>();
let lastNumber = 0;

function hasStack(reason: unknown): reason is { stack: unknown } {
  try {
    return typeof reason === 'object' && reason !== null && Object.hasOwn(reason, 'stack');
  } catch {
    return false;
  }
}

function describe(reason: unknown): string {
  return typeof reason === 'string' ? reason : inspectValue(reason, { customInspect: false, showProxy: true });
}

function raise(reason: unknown): void {
  if (hasStack(reason)) {
    triggerUncaught(reason, 'unhandledRejection');
    return;
  }
  const error = new Error(`${ORIGINS} The promise rejected with the reason "${describe(reason)}".`);
  Object.assign(error, { code: 'ERR_UNHANDLED_REJECTION', name: 'UnhandledPromiseRejection' });
  triggerUncaught(error, 'unhandledRejection');
}

function warn(reason: unknown, number: number): void {
  const stack = hasStack(reason) ? reason.stack : undefined;
  process.emitWarning(typeof stack === 'string' ? stack : describe(reason), WARNING);
  const advice = new Error(
    `Unhandled promise rejection. ${ORIGINS} To terminate the node process on unhandled promise rejection, use the ` +
      'CLI flag `--unhandled-rejections=strict` (see https://nodejs.org/api/cli.html#cli_unhandled_rejections_mode). ' +
      `(rejection id: ${number})`,
  );
  advice.name = WARNING;
  if (typeof stack === 'string') advice.stack = stack;
  process.emitWarning(advice);
}

export function unhandled(promise: Promise<unknown>, reason: unknown): void {
  const number = ++lastNumber;
  numbers.set(promise, number);
  const mode = optionValue('--unhandled-rejections') ?? 'throw';
  if (mode === 'strict') raise(reason);
  const heard = processEvents.emit('unhandledRejection', reason, promise);
  if (mode === 'none' || (heard && mode !== 'warn')) return;
  if (mode === 'throw') raise(reason);
  else warn(reason, number);
  if (mode === 'warn-with-error-code') ending.code = 1;
}

export function handledLate(promise: Promise<unknown>): void {
  if (processEvents.emit('rejectionHandled', promise)) return;
  process.emitWarning(
    `Promise rejection was handled asynchronously (rejection id: ${numbers.get(promise)})`,
    'PromiseRejectionHandledWarning',
  );
}
