interface Entry<Chunk, Tag> {
  chunk: Chunk;
  size: number;
  tag: Tag;
  next: Entry<Chunk, Tag> | undefined;
}

/** The standard's queue-with-sizes. A writable stream tags each chunk with whoever waits for it to be written. */
export class ChunkQueue<Chunk = unknown, Tag = undefined> {
  first: Entry<Chunk, Tag> | undefined = undefined;
  private last: Entry<Chunk, Tag> | undefined = undefined;
  totalSize = 0;

  push(chunk: Chunk, size: number, tag: Tag): void {
    const entry = { chunk, size, tag, next: undefined };
    if (this.last === undefined) this.first = entry;
    else this.last.next = entry;
    this.last = entry;
    this.totalSize += size;
  }

  /** The queue must not be empty. */
  shift(): Entry<Chunk, Tag> {
    const entry = this.first as Entry<Chunk, Tag>;
    this.first = entry.next;
    // Unlinked, or an entry that had grown old would keep every later one from being collected young.
    entry.next = undefined;
    if (this.first === undefined) this.last = undefined;
    // Rounding can take the total below zero.
    this.totalSize = this.totalSize > entry.size ? this.totalSize - entry.size : 0;
    return entry;
  }

  replaceFirst(chunk: Chunk, size: number): void {
    const entry = this.first as Entry<Chunk, Tag>;
    this.totalSize += size - entry.size;
    entry.chunk = chunk;
    entry.size = size;
  }

  clear(): void {
    this.first = this.last = undefined;
    this.totalSize = 0;
  }
}
