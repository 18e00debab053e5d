// Marks the KeyObjects and CryptoKeys of node:crypto, so that util can know one without loading crypto.

export interface KeyState {
  readonly kind: 'KeyObject' | 'CryptoKey';
  /** What deep equality compares. */
  comparable(): unknown;
}

// A constructor that returns another object lets a subclass put private fields on that object.
// A WeakMap would do the same, but a server may make a key for each request, and its entries slow the collector.
const Existing = function (object: object) {
  return object;
} as unknown as new (
  object: object,
) => object;

class Marked extends Existing {
  readonly #state: KeyState;

  constructor(key: object, state: KeyState) {
    super(key);
    this.#state = state;
  }

  static stateOf(value: unknown): KeyState | undefined {
    return typeof value === 'object' && value !== null && #state in value ? value.#state : undefined;
  }
}

export function markKey(key: object, state: KeyState): void {
  new Marked(key, state);
}

export const keyStateOf = Marked.stateOf;
