import { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_ARG_VALUE, ERR_MISSING_ARGS } from '../errors/common';
import { inspectValue } from '../errors/describe';
import { DOMException } from '../errors/dom-exception';
import { checkArray, checkFunction, checkObject } from '../errors/validate';
import { setImmediate } from '../loop/immediates';
import { defineInterface, kInspect, kInternal, type PerformanceEntry, selectEntries } from './entry';
import { SOURCES } from './sources';
import { keptEntries } from './timeline';

const ENTRY_TYPES = Object.freeze(['dns', 'function', 'gc', 'http', 'http2', 'mark', 'measure', 'net', 'resource']);

type Receiver = (entry: PerformanceEntry) => void;
const receivers = new Map(ENTRY_TYPES.map((type) => [type, new Set<Receiver>()]));
const runningSources = new Map<string, () => void>();

export function isObserved(type: string): boolean {
  return Boolean(receivers.get(type)?.size);
}

export function notifyObservers(entry: PerformanceEntry): void {
  for (const receive of receivers.get(entry.entryType) ?? []) receive(entry);
}

function updateSources(): void {
  for (const [type, start] of SOURCES) {
    if (isObserved(type)) {
      runningSources.getOrInsertComputed(type, () => start(notifyObservers));
    } else {
      runningSources.get(type)?.();
      runningSources.delete(type);
    }
  }
}

export function entriesByType(entries: PerformanceEntry[], args: unknown[]): PerformanceEntry[] {
  if (args.length === 0) throw ERR_MISSING_ARGS('type');
  return selectEntries(entries, undefined, `${args[0]}`);
}

export function entriesByName(entries: PerformanceEntry[], args: unknown[]): PerformanceEntry[] {
  if (args.length === 0) throw ERR_MISSING_ARGS('name');
  return selectEntries(entries, `${args[0]}`, args[1] === undefined ? undefined : `${args[1]}`);
}

export class PerformanceObserverEntryList {
  readonly #entries: PerformanceEntry[];

  constructor(key: symbol, entries: PerformanceEntry[]) {
    if (key !== kInternal) throw ERR_ILLEGAL_CONSTRUCTOR();
    this.#entries = entries;
  }

  getEntries(): PerformanceEntry[] {
    return selectEntries(this.#entries);
  }

  getEntriesByType(...args: unknown[]): PerformanceEntry[] {
    return entriesByType(this.#entries, args);
  }

  getEntriesByName(...args: unknown[]): PerformanceEntry[] {
    return entriesByName(this.#entries, args);
  }

  [kInspect](_depth: number, options: object): string {
    return `PerformanceObserverEntryList ${inspectValue(this.getEntries(), options)}`;
  }
}
defineInterface(PerformanceObserverEntryList);

interface ObserveOptions {
  entryTypes?: string[];
  type?: string;
  buffered?: boolean;
}

export class PerformanceObserver {
  readonly #callback: (list: PerformanceObserverEntryList, observer: PerformanceObserver) => void;
  #records: PerformanceEntry[] = [];
  #mode: 'single' | 'multiple' | undefined;

  constructor(callback: unknown) {
    checkFunction(callback, 'callback');
    this.#callback = callback;
  }

  static get supportedEntryTypes(): readonly string[] {
    return ENTRY_TYPES;
  }

  observe(options: ObserveOptions = {}): void {
    checkObject(options, 'options');
    const { entryTypes, type, buffered }: ObserveOptions = options;
    if (entryTypes === undefined && type === undefined) throw ERR_MISSING_ARGS(['options.entryTypes', 'options.type']);
    if (entryTypes !== undefined && type !== undefined)
      throw ERR_INVALID_ARG_VALUE('options.entryTypes', entryTypes, 'can not be set with options.type together');
    if (entryTypes !== undefined) checkArray(entryTypes, 'options.entryTypes');
    const mode = entryTypes ? 'multiple' : 'single';
    if ((this.#mode ?? mode) !== mode)
      throw new DOMException(`PerformanceObserver can not change to ${mode} observation`, 'InvalidModificationError');
    this.#mode = mode;

    for (const [known, listening] of receivers) {
      if (known === type || entryTypes?.includes(known)) listening.add(this.#receive);
      else if (entryTypes) listening.delete(this.#receive);
    }
    if (buffered && type !== undefined) keptEntries(type).forEach(this.#receive);
    updateSources();
  }

  disconnect(): void {
    for (const listening of receivers.values()) listening.delete(this.#receive);
    this.#records = [];
    this.#mode = undefined;
    updateSources();
  }

  takeRecords(): PerformanceEntry[] {
    return this.#records.splice(0);
  }

  readonly #receive: Receiver = (entry) => {
    if (this.#records.push(entry) > 1) return;
    setImmediate(() => {
      if (this.#records.length > 0)
        this.#callback(new PerformanceObserverEntryList(kInternal, this.#records.splice(0)), this);
    });
  };
}
defineInterface(PerformanceObserver);
