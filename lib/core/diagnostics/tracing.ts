// Groups of channels that describe one operation from start to end.

import { ERR_INVALID_ARG_TYPE } from '../errors/common';
import { type AnyFunction, checkFunction } from '../errors/validate';
import { Channel, channel, type Subscriber } from './channel';

const BOUNDS = ['start', 'end'] as const;
const STAGES = [...BOUNDS, 'asyncStart', 'asyncEnd', 'error'] as const;
type Stage = (typeof STAGES)[number];
type Subscribers = Partial<Record<Stage, Subscriber>>;
type Traced<Args extends unknown[], Result> = (this: never, ...args: Args) => Result;

function defineChannels(group: object, stages: readonly Stage[], source: unknown): void {
  if (typeof source !== 'string' && (typeof source !== 'object' || source === null))
    throw ERR_INVALID_ARG_TYPE('nameOrChannels', ['string', 'object', 'TracingChannel'], source);
  for (const stage of stages) {
    const value = typeof source === 'string' ? channel(`tracing:${source}:${stage}`) : Reflect.get(source, stage);
    if (!Object.prototype.isPrototypeOf.call(Channel.prototype, value))
      throw ERR_INVALID_ARG_TYPE(`nameOrChannels.${stage}`, ['Channel'], value);
    Object.defineProperty(group, stage, { value });
  }
}

function subscribe<S extends Stage>(group: Record<S, Channel>, stages: readonly S[], subscribers: Subscribers): void {
  for (const stage of stages) {
    const subscriber = subscribers[stage];
    if (subscriber) group[stage].subscribe(subscriber);
  }
}

function unsubscribe<S extends Stage>(group: Record<S, Channel>, stages: readonly S[], subscribers: Subscribers) {
  const missed = stages.filter((stage) => subscribers[stage] && !group[stage].unsubscribe(subscribers[stage]));
  return missed.length === 0;
}

/** Publishes to `opening` and then to `closing` around `task`, inside the stores of `opening`. */
function between<Result>(opening: Channel, closing: Channel, context: object, task: () => Result): Result {
  return opening.runStores(context, () => {
    try {
      return task();
    } finally {
      closing.publish(context);
    }
  });
}

export class BoundedChannel {
  declare readonly start: Channel;
  declare readonly end: Channel;

  constructor(nameOrChannels: string | object) {
    defineChannels(this, BOUNDS, nameOrChannels);
  }

  get hasSubscribers(): boolean {
    return this.start.hasSubscribers || this.end.hasSubscribers;
  }

  subscribe(subscribers: Subscribers): void {
    subscribe(this, BOUNDS, subscribers);
  }

  unsubscribe(subscribers: Subscribers): boolean {
    return unsubscribe(this, BOUNDS, subscribers);
  }

  withScope(context: object = {}): Disposable {
    let stores = this.hasSubscribers ? this.start.withStoreScope(context) : undefined;
    return {
      [Symbol.dispose]: () => {
        if (stores) this.end.publish(context);
        stores?.[Symbol.dispose]();
        stores = undefined;
      },
    };
  }

  run(context: object | undefined, fn: AnyFunction, thisArg?: unknown, ...args: unknown[]): unknown {
    return between(this.start, this.end, context ?? {}, () => Reflect.apply(fn, thisArg, args));
  }
}

export class TracingChannel {
  declare readonly start: Channel;
  declare readonly end: Channel;
  declare readonly asyncStart: Channel;
  declare readonly asyncEnd: Channel;
  declare readonly error: Channel;

  constructor(nameOrChannels: string | object) {
    defineChannels(this, STAGES, nameOrChannels);
  }

  get hasSubscribers(): boolean {
    return (
      this.start.hasSubscribers ||
      this.end.hasSubscribers ||
      this.asyncStart.hasSubscribers ||
      this.asyncEnd.hasSubscribers ||
      this.error.hasSubscribers
    );
  }

  subscribe(subscribers: Subscribers): void {
    subscribe(this, STAGES, subscribers);
  }

  unsubscribe(subscribers: Subscribers): boolean {
    return unsubscribe(this, STAGES, subscribers);
  }

  traceSync<Args extends unknown[], Result>(
    fn: Traced<Args, Result>,
    context: object = {},
    thisArg?: unknown,
    ...args: Args
  ): Result {
    if (!this.hasSubscribers) return Reflect.apply(fn, thisArg, args);
    return this.trace(context, () => Object.assign(context, { result: Reflect.apply(fn, thisArg, args) }).result);
  }

  tracePromise<Args extends unknown[], Result>(
    fn: Traced<Args, Result>,
    context: object = {},
    thisArg?: unknown,
    ...args: Args
  ): Result {
    if (!this.hasSubscribers) return Reflect.apply(fn, thisArg, args);
    const publishSettled = () => {
      this.asyncStart.publish(context);
      this.asyncEnd.publish(context);
    };
    const fulfilled = (result: unknown) => {
      Object.assign(context, { result });
      publishSettled();
      return result;
    };
    const rejected = (error: unknown) => {
      this.publishError(context, error);
      publishSettled();
    };
    return this.trace(context, () => {
      const result = Reflect.apply(fn, thisArg, args);
      if (result?.constructor === Promise) {
        // A new promise, so that a rejection which the caller ignores is still reported.
        return result.then(fulfilled, (error: unknown) => {
          rejected(error);
          throw error;
        });
      }
      if (typeof result?.then === 'function') {
        result.then(fulfilled, rejected);
      } else {
        const name = fn.name || '<anonymous>';
        process.emitWarning(`tracePromise was called with the function '${name}', which returned a non-thenable.`);
        Object.assign(context, { result });
      }
      return result;
    });
  }

  traceCallback<Args extends unknown[], Result>(
    fn: Traced<Args, Result>,
    position = -1,
    context: object = {},
    thisArg?: unknown,
    ...args: Args
  ): Result {
    if (!this.hasSubscribers) return Reflect.apply(fn, thisArg, args);
    const callback = args.at(position);
    checkFunction(callback, 'callback');
    const group = this;
    args.splice(position, 1, function (this: unknown, ...outcome: unknown[]) {
      if (outcome[0]) group.publishError(context, outcome[0]);
      else Object.assign(context, { result: outcome[1] });
      return between(group.asyncStart, group.asyncEnd, context, () => callback.apply(this, outcome));
    });
    return this.trace(context, () => Reflect.apply(fn, thisArg, args));
  }

  private trace<Result>(context: object, task: () => Result): Result {
    return between(this.start, this.end, context, () => {
      try {
        return task();
      } catch (error) {
        this.publishError(context, error);
        throw error;
      }
    });
  }

  private publishError(context: object, error: unknown): void {
    this.error.publish(Object.assign(context, { error }));
  }
}
