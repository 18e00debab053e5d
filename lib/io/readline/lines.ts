import { StringDecoder } from '../../core/buffer/string-decoder';

export const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;
const RARE_BREAK = /[\r\u2028\u2029]/;

/** Cuts input into lines, wherever its chunks happen to end. */
export class LineSplitter {
  readonly #decoder = new StringDecoder('utf8');
  #unfinished = '';
  #returnSeenAt: number | undefined;

  /** Returns the lines that `chunk` completes. */
  split(chunk: string | NodeJS.ArrayBufferView, crlfDelay: number): string[] {
    let text = this.#decoder.write(chunk);
    if (text === '') return [];
    if (this.followsReturn(crlfDelay) && text[0] === '\n') text = text.slice(1);
    if (text.endsWith('\r')) this.noteReturn();
    const lines = text.split(RARE_BREAK.test(text) ? LINE_BREAK : '\n');
    lines[0] = this.#unfinished + lines[0];
    this.#unfinished = lines.pop() as string;
    return lines;
  }

  /** Returns the last line, which no break ended. */
  end(): string {
    const rest = this.#unfinished + this.#decoder.end();
    this.#unfinished = '';
    return rest;
  }

  noteReturn(): void {
    this.#returnSeenAt = Date.now();
  }

  /** Whether a line feed that comes now is the second half of a CRLF. It answers once for each return. */
  followsReturn(crlfDelay: number): boolean {
    const seenAt = this.#returnSeenAt;
    this.#returnSeenAt = undefined;
    return seenAt !== undefined && Date.now() - seenAt <= crlfDelay;
  }
}
