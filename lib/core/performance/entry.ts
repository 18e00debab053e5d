import { ERR_ILLEGAL_CONSTRUCTOR } from '../errors/common';
import { inspectValue } from '../errors/describe';

/** Passed to the constructors that scripts may not call. */
export const kInternal = Symbol('internal');
export const kInspect = Symbol.for('nodejs.util.inspect.custom');

/** Gives a class the shape of a Web IDL interface: enumerable members and a tag. */
export function defineInterface({ name, prototype }: { name: string; prototype: object }): void {
  for (const key of Object.getOwnPropertyNames(prototype))
    if (key !== 'constructor') Object.defineProperty(prototype, key, { enumerable: true });
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
}

export class PerformanceEntry {
  readonly #name: string;
  readonly #entryType: string;
  readonly #startTime: number;
  readonly #duration: number;

  constructor(key: symbol, name: string, entryType: string, startTime: number, duration: number) {
    if (key !== kInternal) throw ERR_ILLEGAL_CONSTRUCTOR();
    this.#name = name;
    this.#entryType = entryType;
    this.#startTime = startTime;
    this.#duration = duration;
  }

  get name(): string {
    return this.#name;
  }

  get entryType(): string {
    return this.#entryType;
  }

  get startTime(): number {
    return this.#startTime;
  }

  get duration(): number {
    return this.#duration;
  }

  toJSON(): object {
    return { name: this.name, entryType: this.entryType, startTime: this.startTime, duration: this.duration };
  }

  [kInspect](depth: number, options: object): unknown {
    return depth < 0 ? this : `${this.constructor.name} ${inspectValue(this.toJSON(), { ...options, depth })}`;
  }
}
defineInterface(PerformanceEntry);

/** An entry with a `detail`: the base of marks and measures, and the class of gc, function and I/O entries. */
export class PerformanceNodeEntry extends PerformanceEntry {
  readonly #detail: unknown;

  constructor(key: symbol, name: string, entryType: string, startTime: number, duration: number, detail: unknown) {
    super(key, name, entryType, startTime, duration);
    this.#detail = detail;
  }

  get detail(): unknown {
    return this.#detail;
  }

  override toJSON(): object {
    return { ...super.toJSON(), detail: this.#detail };
  }
}
defineInterface(PerformanceNodeEntry);

/** Those with this name and type, where either is given, in the order they started. */
export function selectEntries(entries: PerformanceEntry[], name?: string, type?: string): PerformanceEntry[] {
  return entries
    .filter((entry) => (name === undefined || entry.name === name) && (type === undefined || entry.entryType === type))
    .sort((a, b) => a.startTime - b.startTime);
}
