import { type Items, QUOTA, storageOf } from './storage';

class ItemsInMemory implements Items {
  readonly #values = new Map<string, string>();
  #characters = 0;

  get size(): number {
    return this.#values.size;
  }

  keys(): string[] {
    return [...this.#values.keys()];
  }

  get(key: string): string | undefined {
    return this.#values.get(key);
  }

  set(key: string, value: string): boolean {
    const characters = this.#characters - this.#lengthOf(key) + key.length + value.length;
    if (2 * characters > QUOTA) return false;
    this.#characters = characters;
    this.#values.set(key, value);
    return true;
  }

  delete(key: string): void {
    this.#characters -= this.#lengthOf(key);
    this.#values.delete(key);
  }

  clear(): void {
    this.#characters = 0;
    this.#values.clear();
  }

  #lengthOf(key: string): number {
    const value = this.#values.get(key);
    return value === undefined ? 0 : key.length + value.length;
  }
}

export const sessionStorage = storageOf(new ItemsInMemory());
