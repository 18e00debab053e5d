interface Link<T> {
  value: T;
  next: Link<T> | undefined;
}

/** A first-in, first-out list. Every operation but toArray() takes constant time. */
export class Queue<T> {
  size = 0;
  #first: Link<T> | undefined;
  #last: Link<T> | undefined;

  peek(): T | undefined {
    return this.#first?.value;
  }

  push(value: T): void {
    const link = { value, next: undefined };
    if (this.#last === undefined) this.#first = link;
    else this.#last.next = link;
    this.#last = link;
    this.size++;
  }

  unshift(value: T): void {
    this.#first = { value, next: this.#first };
    this.#last ??= this.#first;
    this.size++;
  }

  shift(): T | undefined {
    const link = this.#first;
    if (link === undefined) return undefined;
    this.#first = link.next;
    // Unlinked, or a link that had grown old would keep every later one from being collected young.
    link.next = undefined;
    if (--this.size === 0) this.#last = undefined;
    return link.value;
  }

  toArray(): T[] {
    const values: T[] = [];
    for (let link = this.#first; link !== undefined; link = link.next) values.push(link.value);
    return values;
  }

  /** Empties the queue, and returns what it held. */
  drain(): T[] {
    const values = this.toArray();
    this.#first = this.#last = undefined;
    this.size = 0;
    return values;
  }
}
