import { isAnyArrayBuffer } from '../../native/types';
import { invalidState, isObject } from './arguments';

export interface NamingRules {
  allowBareNamedParameters: boolean;
  allowUnknownNamedParameters: boolean;
}

function holdsNamedValues(value: unknown): value is Record<string, unknown> {
  return isObject(value) && !ArrayBuffer.isView(value) && !isAnyArrayBuffer(value);
}

/** A statement's parameters, and which of a call's arguments goes to each. */
export class Parameters {
  readonly count: number;
  /** The places, from 0, of those that are written "?" or "?1". */
  readonly #anonymous: number[] = [];
  readonly #named = new Map<string, number>();
  readonly #bare = new Map<string, number>();
  /** Why the names cannot go without their prefixes. */
  readonly #conflict: string | undefined;

  constructor(names: string[]) {
    this.count = names.length;
    for (let place = 0; place < names.length; place++) {
      const name = names[place];
      if (name === '' || name[0] === '?') this.#anonymous.push(place);
      if (name === '') continue;
      const bare = name.slice(1);
      const other = this.#bare.get(bare);
      if (other !== undefined)
        this.#conflict ??= `Cannot create bare named parameter '${bare}' because of conflicting names '${names[other]}' and '${name}'.`;
      this.#named.set(name, place);
      this.#bare.set(bare, place);
    }
  }

  /** The values in the parameters' order. Any beyond the last are kept, for SQLite to refuse. */
  arrange(args: unknown[], rules: NamingRules): unknown[] {
    const [first] = args;
    const hasNamed = holdsNamedValues(first);
    if (!hasNamed && this.#anonymous.length === this.count) return args;
    const values: unknown[] = [];
    for (let i = 0; i < this.count; i++) values.push(null);
    if (hasNamed) this.#placeNamed(first, values, rules);
    for (let i = hasNamed ? 1 : 0, next = 0; i < args.length; i++)
      values[this.#anonymous[next++] ?? values.length] = args[i];
    return values;
  }

  #placeNamed(given: Record<string, unknown>, values: unknown[], rules: NamingRules): void {
    const bare = rules.allowBareNamedParameters ? this.#bare : undefined;
    if (bare && this.#conflict) throw invalidState(this.#conflict);
    for (const key of Object.keys(given)) {
      const place = bare?.get(key) ?? this.#named.get(key);
      if (place !== undefined) values[place] = given[key];
      else if (!rules.allowUnknownNamedParameters) throw invalidState(`Unknown named parameter '${key}'`);
    }
  }
}
