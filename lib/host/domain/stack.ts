// The stack of entered domains. It lives in the async context, so a callback starts in the domain that
// scheduled it, and an error that unwinds through run() leaves it in place for the handler to find.

import { AsyncLocalStorage } from '../../core/async/local-storage';
import type { Domain } from './domain';

const storage = new AsyncLocalStorage<readonly Domain[]>({ defaultValue: [] });
// The stack of the code now running. Any other in the context was captured earlier, and only its top
// still counts: otherwise a loop that entered a domain on each round would grow without end.
let live: readonly Domain[] | undefined;

export function domainStack(): readonly Domain[] {
  const stack = storage.getStore() ?? [];
  return stack === live ? stack : stack.slice(-1);
}

export function setDomainStack(stack: readonly Domain[]): void {
  live = [...stack];
  storage.enterWith(live);
}

export function activeDomain(): Domain | undefined {
  return storage.getStore()?.at(-1);
}
