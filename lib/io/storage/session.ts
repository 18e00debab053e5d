import { type Items, QUOTA, storageOf } from './storage';

class ItemsInMemory implements Items {
  readonly #values = new Map<string, string>();
  #characters = 0;
  /** Kept until a key comes or goes, since programs walk through a storage with key(). */
  #keys: string[] | undefined;

  get size(): number {
    return this.#values.size;
  }

  keys(): readonly string[] {
    this.#keys ??= [...this.#values.keys()];
    return this.#keys;
  }

  keyAt(index: number): string | undefined {
    return this.keys()[index];
  }

  get(key: string): string | undefined {
    return this.#values.get(key);
  }

  set(key: string, value: string): boolean {
    const characters = this.#characters - this.#lengthOf(key) + key.length + value.length;
    if (2 * characters > QUOTA) return false;
    this.#characters = characters;
    if (!this.#values.has(key)) this.#keys = undefined;
    this.#values.set(key, value);
    return true;
  }

  delete(key: string): void {
    this.#characters -= this.#lengthOf(key);
    if (this.#values.delete(key)) this.#keys = undefined;
  }

  clear(): void {
    this.#characters = 0;
    this.#keys = undefined;
    this.#values.clear();
  }

  #lengthOf(key: string): number {
    const value = this.#values.get(key);
    return value === undefined ? 0 : key.length + value.length;
  }
}

export const sessionStorage = storageOf(new ItemsInMemory());
