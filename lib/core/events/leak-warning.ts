import { lazy } from '../library/lazy';

const inspection = lazy(() => require(import('../util/inspect')));

/** How many listeners one event may have before a warning, where no limit was set. */
export const listenerLimit = { byDefault: 10 };

export function warnOfLeak(
  kind: 'EventEmitter' | 'EventTarget',
  owner: object,
  type: string | symbol,
  count: number,
  limit: number,
): void {
  const isEmitter = kind === 'EventEmitter';
  const warning = new Error(
    `Possible ${kind} memory leak detected. ${count} ${String(type)} listeners added to ` +
      `${inspection().inspect(owner, { depth: -1 })}. MaxListeners is ${limit}. ` +
      `Use ${isEmitter ? 'emitter' : 'events'}.setMaxListeners() to increase limit`,
  );
  warning.name = 'MaxListenersExceededWarning';
  process.emitWarning(Object.assign(warning, isEmitter ? { emitter: owner } : { target: owner }, { type, count }));
}
