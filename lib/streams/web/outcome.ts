import { react, rejectedWith, resolvedWith } from '../../core/loop/promises';
import { isObject } from './jobs';

/** Hears how an operation ended. */
export interface Completion {
  resolve(): void;
  reject(reason: unknown): void;
}

export function ignore(): void {}

export const UNHEARD: Completion = { resolve: ignore, reject: ignore };

// Steps for when().
export const resolveStep = (completion: Completion): void => completion.resolve();
export const rejectStep = (completion: Completion, reason: unknown): void => completion.reject(reason);

/** For start(), whose result the standard wraps in a new promise, which takes two more microtasks to follow it. */
export function wrapped(result: unknown): unknown {
  return isObject(result) ? wrapObject(result) : result;
}

const wrapObject = (result: object) => new Promise((resolve) => resolve(result));

/** Calls a script's optional callback, of the kind whose exception counts as a rejection. */
export function attempt(callback: unknown, receiver: unknown, ...args: unknown[]): unknown {
  try {
    return callback === undefined ? undefined : Reflect.apply(callback as () => unknown, receiver, args);
  } catch (error) {
    return rejectedWith(error);
  }
}

const enum Status {
  Pending,
  Fulfilled,
  Rejected,
}

/** A result whose promise is made only if someone asks for it. */
export class Outcome implements Completion {
  private status = Status.Pending;
  private reason: unknown = undefined;
  private made: Promise<void> | undefined = undefined;
  private onFulfilled: () => void = ignore;
  private onRejected: (reason: unknown) => void = ignore;

  /** `isHandled`: a rejection is never reported as unhandled. */
  constructor(private readonly isHandled = false) {}

  get promise(): Promise<void> {
    this.made ??= this.make();
    return this.made;
  }

  get isAwaited(): boolean {
    return this.made !== undefined && this.status === Status.Pending;
  }

  private make(): Promise<void> {
    if (this.status === Status.Fulfilled) return resolvedWith(undefined);
    if (this.status === Status.Rejected) return this.marked(rejectedWith(this.reason));
    return new Promise((resolve, reject) => {
      this.onFulfilled = resolve;
      this.onRejected = reject;
    });
  }

  private marked(promise: Promise<void>): Promise<void> {
    if (this.isHandled) react(promise, undefined, ignore);
    return promise;
  }

  resolve(): void {
    if (this.status !== Status.Pending) return;
    this.status = Status.Fulfilled;
    this.onFulfilled();
  }

  reject(reason: unknown): void {
    if (this.status !== Status.Pending) return;
    this.status = Status.Rejected;
    this.reason = reason;
    if (this.made !== undefined) this.marked(this.made);
    this.onRejected(reason);
  }

  /** If it has settled, it is pending again, with another promise. */
  renew(): this {
    if (this.status === Status.Pending) return this;
    this.status = Status.Pending;
    this.made = undefined;
    this.onFulfilled = this.onRejected = ignore;
    return this;
  }
}

/** Tells `completion` how a stream ended, if it has. */
export function reportEnd(stream: { status: string; storedError: unknown }, completion: Completion): void {
  if (stream.status === 'closed') completion.resolve();
  else if (stream.status === 'errored') completion.reject(stream.storedError);
}
