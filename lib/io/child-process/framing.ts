// How messages are laid out on an IPC channel. It is Node's format, so either end may be Node.

import { Buffer } from '../../core/buffer/buffer';
import { lazy } from '../../core/library/lazy';

export interface Framing {
  encode(message: unknown): string | Uint8Array;
  /** Takes the next bytes, and adds the messages that they complete. Throws at one that is malformed. */
  decode(bytes: Buffer, messages: unknown[]): void;
}

const NEWLINE = 10;

// One line for each message.
class JsonFraming implements Framing {
  #unfinished: Buffer[] = [];

  encode(message: unknown): string {
    return `${JSON.stringify(message)}\n`;
  }

  decode(bytes: Buffer, messages: unknown[]): void {
    const end = bytes.lastIndexOf(NEWLINE);
    if (end < 0) {
      this.#unfinished.push(bytes);
      return;
    }
    const text =
      this.#unfinished.length === 0
        ? bytes.toString('utf8', 0, end)
        : Buffer.concat([...this.#unfinished, bytes.subarray(0, end)]).toString();
    this.#unfinished = end + 1 < bytes.length ? [bytes.subarray(end + 1)] : [];
    for (const line of text.split('\n')) messages.push(JSON.parse(line));
  }
}

const serializer = lazy(() => require(import('./advanced')));
const LENGTH_SIZE = 4;

// A big-endian length, and then V8's serialisation.
class AdvancedFraming implements Framing {
  #unfinished: Buffer[] = [];
  #size = 0;
  #needed = LENGTH_SIZE;

  constructor() {
    serializer();
  }

  encode(message: unknown): Uint8Array {
    const body = serializer().serialize(message);
    const frame = Buffer.allocUnsafe(LENGTH_SIZE + body.length);
    frame.writeUInt32BE(body.length);
    frame.set(body, LENGTH_SIZE);
    return frame;
  }

  decode(bytes: Buffer, messages: unknown[]): void {
    this.#unfinished.push(bytes);
    this.#size += bytes.length;
    if (this.#size < this.#needed) return;
    let rest: Buffer = Buffer.concat(this.#unfinished);
    for (;;) {
      this.#needed = LENGTH_SIZE + (rest.length < LENGTH_SIZE ? 0 : rest.readUInt32BE());
      if (rest.length < this.#needed) break;
      messages.push(serializer().deserialize(rest.subarray(LENGTH_SIZE, this.#needed)));
      rest = rest.subarray(this.#needed);
    }
    this.#unfinished = [rest];
    this.#size = rest.length;
  }
}

export function makeFraming(serialization: string): Framing {
  return serialization === 'advanced' ? new AdvancedFraming() : new JsonFraming();
}
