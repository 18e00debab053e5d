/** Each sends what is still queued, when the program exits. None may wait for the loop. */
export const lastWriters = new Set<{ writeBeforeExit(): void }>();
