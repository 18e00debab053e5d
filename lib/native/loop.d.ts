export interface Hooks {
  /** Calls `this`, and then does what runTicks() does. */
  runEvent(this: (...args: unknown[]) => unknown, ...args: unknown[]): void;
  /** Runs ticks, microtasks and unhandled rejections until none is left. */
  runTicks(): void;
  /** Runs the timers that are due at `time`. */
  runTimers(time: number): void;
  runImmediates(): void;
  /** `excerpt` is the source line that threw, or empty. */
  onUncaught(error: unknown, excerpt: string): void;
  /** A promise was rejected with no handler, or (`handled`) got one afterwards. */
  onRejection(promise: Promise<unknown>, handled: boolean, reason: unknown): void;
  /** Nothing is left to do. Scheduling more keeps the loop going. */
  onIdle(): void;
  /** The loop has ended. */
  onFinish(): void;
}

export function setHooks(hooks: Hooks): void;
/** The memory of runtime::Schedule. */
export function schedule(): ArrayBuffer;
/** Whole milliseconds since the realm began, on the monotonic clock. */
export function now(): number;
export function runMicrotasks(): void;
export function enqueueMicrotask(task: () => void): void;
/** The file, line and carets for the place where `error` was made. */
export function sourceExcerpt(error: unknown): string;
/** Ends the realm with an exit status. The caller's JavaScript is cut short soon after. */
export function stop(status: number): void;
