// What programs write, and how what arrives is put into words.

/** A long payload is a mark, which says how long it is, and letters whose pattern shows a byte out of place. */
function long(name, mark, size) {
  const bytes = Buffer.alloc(size, 'the quick brown fox jumps over a lazy dog, and again ');
  bytes[0] = mark;
  return { name, mark, bytes, text: bytes.latin1Slice() };
}

// `medium` is more than a TLS record or an HTTP/2 frame, and `big` more than a stream's high-water mark. `huge` is more
// than the kernel holds for a connection in the namespace that fence.sh sets up.
const LONG = [long('medium', 1, 20_000), long('big', 2, 70_000), long('huge', 3, 1 << 20)];
const MARK = new RegExp(`[${String.fromCharCode(...LONG.map(({ mark }) => mark))}]`);

/** The string or buffer for a payload's name. Any other text stands for itself. */
function payload(name, isBuffer) {
  const found = LONG.find((each) => each.name === name);
  if (found) return isBuffer ? found.bytes : found.text;
  return isBuffer ? Buffer.from(name) : name;
}

/** Puts a stream of bytes into words that do not depend on where it was cut into chunks. */
class Transcriber {
  #inside = null;
  #offset = 0;

  /** A long payload is `<name` when it begins, and `>` when it is whole. */
  read(chunk) {
    let words = '';
    let rest = chunk;
    while (rest.length > 0) {
      if (!this.#inside) {
        const text = rest.latin1Slice(0, Math.min(rest.length, 512));
        const start = text.search(MARK);
        words += start < 0 ? text : text.slice(0, start);
        rest = rest.subarray(start < 0 ? text.length : start);
        if (start < 0) continue;
        this.#inside = LONG.find(({ mark }) => mark === rest[0]);
        this.#offset = 0;
        words += `<${this.#inside.name}`;
      }
      const expected = this.#inside.bytes.subarray(this.#offset, this.#offset + rest.length);
      if (!expected.equals(rest.subarray(0, expected.length))) words += ' CORRUPT';
      rest = rest.subarray(expected.length);
      this.#offset += expected.length;
      if (this.#offset < this.#inside.bytes.length) continue;
      this.#inside = null;
      words += '>';
    }
    return words;
  }
}

module.exports = { Transcriber, payload };
