import { checkObject } from '../errors/validate';
import { type AsyncContext, currentContext, enterContext } from '../loop/context';
import { AsyncResource } from './resource';

// The async context is an immutable list with one link for each storage that has a value. Programs
// have few storages, so this is cheaper to extend and to search than a Map is to copy.
interface Link {
  readonly storage: object;
  readonly store: unknown;
  readonly next: Link | undefined;
}

const currentLinks = currentContext as () => Link | undefined;

function find(storage: object): Link | undefined {
  let link = currentLinks();
  while (link !== undefined && link.storage !== storage) link = link.next;
  return link;
}

function without(storage: object): Link | undefined {
  const unwanted = find(storage);
  if (unwanted === undefined) return currentLinks();
  let rest = unwanted.next;
  for (let link = currentLinks() as Link; link !== unwanted; link = link.next as Link)
    rest = { storage: link.storage, store: link.store, next: rest };
  return rest;
}

let asMaps = false;

/**
 * Datadog's profiler takes the context for a Map from storages to values, as Node's is. It reads that in a signal
 * handler, and adds a key of its own, to link samples with spans. So from now on each first link is such a Map too.
 */
export function makeContextsMaps(): void {
  asMaps = true;
}

class MapLink extends Map<object, unknown> implements Link {
  readonly storage: object;
  readonly store: unknown;
  readonly next: Link | undefined;

  /** `first` differs from the current context only in the value of `changed`. What an addon wrote is inherited. */
  constructor(first: Link, changed: object) {
    super();
    const current = currentLinks();
    if (current instanceof MapLink) for (const [key, value] of current) this.set(key, value);
    else for (let link = current; link !== undefined; link = link.next) this.set(link.storage, link.store);
    if (first.storage === changed) this.set(changed, first.store);
    else this.delete(changed);
    this.storage = first.storage;
    this.store = first.store;
    this.next = first.next;
  }
}

export function storeOf(storage: object): unknown {
  return find(storage)?.store;
}

export function contextWith(storage: object, store: unknown): AsyncContext {
  const first: Link = { storage, store, next: without(storage) };
  return asMaps ? new MapLink(first, storage) : first;
}

function remove(storage: object): void {
  const rest = without(storage);
  enterContext(asMaps && rest !== undefined ? new MapLink(rest, storage) : rest);
}

function put(storage: object, store: unknown): void {
  enterContext(contextWith(storage, store));
}

/** Gives a storage a value until it is disposed of. Changes to other storages outlast it. */
class RunScope {
  readonly #outer: Link | undefined;
  readonly #previous: Link | undefined;
  #entered: Link | undefined;

  constructor(storage: object, store: unknown) {
    this.#outer = currentLinks();
    this.#previous = find(storage);
    put(storage, store);
    this.#entered = currentLinks();
  }

  dispose(): void {
    const entered = this.#entered;
    if (entered === undefined) return;
    this.#entered = undefined;
    if (currentLinks() === entered) enterContext(this.#outer);
    else if (this.#previous) put(entered.storage, this.#previous.store);
    else remove(entered.storage);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

export class AsyncLocalStorage<T = unknown> {
  readonly #defaultValue: T | undefined;
  readonly #name: string;

  constructor(options: { defaultValue?: T; name?: string } = {}) {
    checkObject(options, 'options');
    this.#defaultValue = options.defaultValue;
    this.#name = options.name === undefined ? '' : `${options.name}`;
  }

  static bind<Fn>(fn: Fn): Fn {
    return AsyncResource.bind(fn);
  }

  static snapshot(): <Args extends unknown[], Result>(fn: (...args: Args) => Result, ...args: Args) => Result {
    const resource = new AsyncResource('bound-anonymous-fn');
    return (fn, ...args) => resource.runInAsyncScope(fn, undefined, ...args);
  }

  get name(): string {
    return this.#name;
  }

  getStore(): T | undefined {
    const link = find(this);
    return link === undefined ? this.#defaultValue : (link.store as T);
  }

  run<Args extends unknown[], Result>(store: T, fn: (...args: Args) => Result, ...args: Args): Result {
    const scope = openScope(this, store);
    try {
      return Reflect.apply(fn, null, args);
    } finally {
      scope.dispose();
    }
  }

  exit<Args extends unknown[], Result>(fn: (...args: Args) => Result, ...args: Args): Result {
    return this.run(undefined as T, fn, ...args);
  }

  withScope(store: T): Scope {
    return openScope(this, store);
  }

  enterWith(store: T): void {
    put(this, store);
  }

  disable(): void {
    remove(this);
  }
}

const { enterWith } = AsyncLocalStorage.prototype;

interface Scope extends Disposable {
  dispose(): void;
}

/** dd-trace overrides enterWith() and getStore() to wrap each store, and expects every scope to go through them. */
function openScope<T>(storage: AsyncLocalStorage<T>, store: T): Scope {
  return storage.enterWith === enterWith ? new RunScope(storage, store) : openOverriddenScope(storage, store);
}

function openOverriddenScope<T>(storage: AsyncLocalStorage<T>, store: T): Scope {
  const previous = storage.getStore() as T;
  let isOpen = true;
  storage.enterWith(store);
  const dispose = () => {
    if (isOpen) storage.enterWith(previous);
    isOpen = false;
  };
  return { dispose, [Symbol.dispose]: dispose };
}
