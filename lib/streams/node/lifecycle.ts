// From _construct() to 'close'. The two sides of a duplex share one Lifecycle.

import { AbortError } from '../../core/errors/common';
import type { EventEmitter } from '../../core/events/emitter';
import { nextTick } from '../../core/loop/ticks';
import { combineErrors, ERR_MULTIPLE_CALLBACK } from './errors';
import type { Callback, StreamOptions } from './types';

export class Lifecycle {
  /** False while _construct() runs, which holds back reads, writes and _destroy(). */
  declare constructed: boolean;
  declare destroyed: boolean;
  declare closed: boolean;
  declare closeEmitted: boolean;
  declare errored: Error | null;
  declare errorEmitted: boolean;
  declare emitClose: boolean;
  declare autoDestroy: boolean;
  /** The rest of a destroy() that came during _construct(). */
  declare heldTeardown: ((constructError: unknown) => void) | undefined;

  constructor() {
    this.constructed = this.emitClose = this.autoDestroy = true;
    this.destroyed = this.closed = this.closeEmitted = this.errorEmitted = false;
    this.errored = null;
    this.heldTeardown = undefined;
  }

  configure(options: StreamOptions): void {
    if (options.emitClose === false) this.emitClose = false;
    if (options.autoDestroy === false) this.autoDestroy = false;
  }

  get isBroken(): boolean {
    return this.destroyed || this.errored !== null;
  }

  record(error: unknown): void {
    if (!error || this.errored !== null) return;
    // Reading the stack formats it, and lets go of the frames' receivers.
    void (error as Error).stack;
    this.errored = error as Error;
  }

  reopen(): void {
    this.constructed = true;
    this.destroyed = this.closed = this.closeEmitted = this.errorEmitted = false;
    this.errored = null;
  }
}

/** What ReadableState and WritableState have in common. */
export interface SideState extends Omit<Lifecycle, 'configure' | 'isBroken' | 'record' | 'reopen' | 'heldTeardown'> {
  readonly lifecycle: Lifecycle;
  reopen(): void;
}

/** Packages look for the lifecycle's fields on `_readableState` and `_writableState`. */
export function exposeLifecycle(statePrototype: SideState): void {
  for (const name of Object.keys(new Lifecycle()) as (keyof Lifecycle)[]) {
    if (name === 'heldTeardown') continue;
    Object.defineProperty(statePrototype, name, {
      configurable: true,
      get(this: SideState) {
        return this.lifecycle[name];
      },
      set(this: SideState, value: unknown) {
        Reflect.set(this.lifecycle, name, value);
      },
    });
  }
}

export interface Managed extends EventEmitter {
  _readableState?: SideState;
  _writableState?: SideState;
  _construct?(callback: Callback): void;
  _destroy(error: Error | null, callback: Callback): void;
  destroy(error?: unknown): unknown;
}

/** The lifecycle of the side that was made first, if this very object has one. */
export function siblingLifecycle(stream: object | undefined, side: '_readableState' | '_writableState') {
  const sibling = (stream as Managed | undefined)?.[side];
  return sibling !== undefined && Object.hasOwn(stream as object, side) ? sibling.lifecycle : undefined;
}

function lifecycleOf(stream: Managed): Lifecycle {
  // A subclass may call destroy() without having called the constructor.
  return (stream._readableState ?? stream._writableState)?.lifecycle ?? new Lifecycle();
}

/** Calls _construct() on the next tick, and `ready` if it succeeds. */
export function construct<S extends Managed>(stream: S, ready: (stream: S) => void): void {
  const lifecycle = lifecycleOf(stream);
  lifecycle.constructed = false;
  let isSettled = false;
  const settle = (error?: unknown) => {
    if (isSettled) return fail(stream, error ?? ERR_MULTIPLE_CALLBACK());
    isSettled = true;
    lifecycle.constructed = true;
    if (lifecycle.destroyed) lifecycle.heldTeardown?.(error);
    else if (error) failSoon(stream, error);
    else ready(stream);
    lifecycle.heldTeardown = undefined;
  };
  nextTick(() => {
    try {
      stream._construct?.((error) => nextTick(settle, error));
    } catch (error) {
      nextTick(settle, error);
    }
  });
}

export function destroyStream(stream: Managed, error: unknown, callback?: Callback): void {
  const lifecycle = lifecycleOf(stream);
  if (lifecycle.destroyed) {
    if (typeof callback === 'function') callback();
    return;
  }
  lifecycle.record(error);
  lifecycle.destroyed = true;
  if (lifecycle.constructed) tearDown(stream, lifecycle, error, callback);
  else lifecycle.heldTeardown = (later) => tearDown(stream, lifecycle, combineErrors(later, error), callback);
}

function tearDown(stream: Managed, lifecycle: Lifecycle, cause: unknown, callback: Callback | undefined): void {
  let isDone = false;
  const done: Callback = (error) => {
    if (isDone) return;
    isDone = true;
    lifecycle.record(error);
    lifecycle.closed = true;
    if (typeof callback === 'function') callback(error);
    nextTick(announceClose, stream, lifecycle, error);
  };
  try {
    stream._destroy((cause as Error) || null, done);
  } catch (error) {
    done(error as Error);
  }
}

function announceClose(stream: Managed, lifecycle: Lifecycle, error: unknown): void {
  if (error) announceError(stream, lifecycle, error);
  lifecycle.closeEmitted = true;
  if (lifecycle.emitClose) stream.emit('close');
}

function announceError(stream: Managed, lifecycle: Lifecycle, error: unknown): void {
  if (lifecycle.errorEmitted) return;
  lifecycle.errorEmitted = true;
  stream.emit('error', error);
}

/** Destroys the stream with `error`, or only emits it if the stream does not destroy itself. */
export function fail(stream: Managed, error: unknown, isDeferred = false): void {
  const lifecycle = lifecycleOf(stream);
  if (lifecycle.destroyed) return;
  if (lifecycle.autoDestroy) {
    stream.destroy(error);
  } else if (error) {
    lifecycle.record(error);
    if (isDeferred) nextTick(announceError, stream, lifecycle, error);
    else announceError(stream, lifecycle, error);
  }
}

/** As fail(), for when the stream's user is on the stack and may not have added a listener yet. */
export function failSoon(stream: Managed, error: unknown): void {
  fail(stream, error, true);
}

/** `_undestroy()`: lets a socket connect again. */
export function reopen(stream: Managed): void {
  lifecycleOf(stream).reopen();
  stream._readableState?.reopen();
  stream._writableState?.reopen();
}

/** `await using`: destroys the stream and waits until it has closed. */
export async function dispose(stream: Managed, isComplete: boolean): Promise<void> {
  const { finished } = require(import('./finished'));
  let interruption: Error | null = null;
  if (!lifecycleOf(stream).destroyed) {
    if (!isComplete) interruption = new AbortError();
    stream.destroy(interruption);
  }
  const error = await new Promise((resolve) => finished(stream, resolve));
  if (error && error !== interruption) throw error;
}
