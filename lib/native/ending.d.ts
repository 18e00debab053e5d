// Generated from src/bindings/process/ending.cc by `make declarations`. Do not edit.

/** Stops the workers and closes every port and connection. */
export function stopServing(): void;
/** From now on, writes to stdout and stderr give up on a reader that has stalled. */
export function limitWaiting(): void;
