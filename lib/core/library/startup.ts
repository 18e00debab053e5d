// The core of lib/ runs once, at build time, and is then restored from a snapshot. What depends on the
// process (the realm, environment, clock, randomness, native objects) waits for onStart().

let waiting: (() => void)[] | undefined = [];

/** Runs `task` when a realm starts, or at once if it has. */
export function onStart(task: () => void): void {
  if (waiting) waiting.push(task);
  else task();
}

export function runStartTasks(): void {
  const tasks = waiting ?? [];
  waiting = undefined;
  for (const task of tasks) task();
}
