// Undoes a response's Content-Encoding, no faster than the script reads.

import { setImmediate } from '../../../core/loop/immediates';
import { Format, makePlan, type Plan } from '../../../io/zlib/settings';
import * as native from '../../../native/zlib';
import type { OwnBytes } from './bytes';

export interface Sink {
  /** Returns whether there is room for more. */
  push(chunk: OwnBytes): boolean;
  /** Not `isFramed` if only the close of the connection marked the end. */
  end(isFramed: boolean): void;
  fail(error: unknown): void;
}

const FORMATS = new Map([
  ['gzip', Format.Gunzip],
  ['x-gzip', Format.Gunzip],
  ['deflate', Format.Inflate],
  ['br', Format.BrotliDecode],
  ['zstd', Format.ZstdDecode],
]);
const MOST_CODINGS = 5;
const CHUNK_SIZE = 64 * 1024;
/** After this much output the loop gets a turn, as a few bytes can stand for gigabytes. */
const MOST_IN_A_TURN = 512 * 1024;

export class Decoder implements Sink {
  /** Is told when there is room for more input. */
  source: { resume(): void } | undefined = undefined;
  private codec: { plan: Plan; session: native.Session } | undefined = undefined;
  private readonly input: Uint8Array[] = [];
  private inputEnd: { isFramed: boolean } | undefined = undefined;
  private state: 'ready' | 'running' | 'full' | 'resting' | 'closed' = 'ready';
  private output = 0;

  constructor(
    private readonly format: Format,
    private readonly sink: Sink,
  ) {}

  push(chunk: OwnBytes): boolean {
    if (chunk.length > 0) this.input.push(chunk);
    if (this.state === 'ready') this.run();
    return this.input.length === 0;
  }

  end(isFramed: boolean): void {
    this.inputEnd = { isFramed };
    if (this.state === 'ready') this.run();
  }

  fail(error: unknown): void {
    this.close();
    this.sink.fail(error);
  }

  resume(): void {
    if (this.state === 'full') this.carryOn();
  }

  close(): void {
    this.state = 'closed';
    this.input.length = 0;
    if (this.codec !== undefined) native.close(this.codec.session);
    this.codec = undefined;
  }

  private carryOn(): void {
    if (this.state === 'closed') return;
    this.run();
    if (this.state === 'ready') this.source?.resume();
  }

  private run(): void {
    this.state = 'running';
    try {
      while (this.state === 'running' && this.input.length > 0) this.step();
      if (this.state !== 'running') return;
      this.state = 'ready';
      if (this.inputEnd !== undefined) this.finish(this.inputEnd.isFramed);
    } catch (error) {
      this.fail(error);
    }
  }

  private step(): void {
    const [bytes] = this.input;
    // Some servers send "deflate" without the zlib header, whose first byte names method 8.
    const isRaw = this.format === Format.Inflate && (bytes[0] & 0x0f) !== 8;
    this.codec ??= open(isRaw ? Format.InflateRaw : this.format);
    const [output, consumed, more] = native.stepSync(this.codec.session, bytes, this.codec.plan.flush, CHUNK_SIZE);
    if (more) this.input[0] = bytes.subarray(consumed);
    else this.input.shift();
    this.output += output.byteLength;
    const hasRoom = this.sink.push(new Uint8Array(output));
    if (this.state !== 'running') return;
    if (!hasRoom) {
      this.state = 'full';
    } else if (this.output >= MOST_IN_A_TURN) {
      this.state = 'resting';
      this.output = 0;
      setImmediate(() => this.carryOn());
    }
  }

  private finish(isFramed: boolean): void {
    // Like browsers, it forgives a whole message for lacking the format's own end. Else that is the only proof.
    // zstd is never forgiven, as on Node: a block that is cut short gives none of its bytes.
    if ((!isFramed || this.format === Format.ZstdDecode) && this.codec !== undefined)
      native.wholeSync(this.codec.session, new Uint8Array(0), this.codec.plan.finishFlush, CHUNK_SIZE);
    this.close();
    this.sink.end(isFramed);
  }
}

function open(format: Format): { plan: Plan; session: native.Session } {
  const plan = makePlan(format, undefined);
  return { plan, session: native.open(plan) };
}

/** A chain that ends in `sink`, the nearest to it first. Empty if a coding is unknown: the body then stays as it is. */
export function decodersFor(contentEncoding: string, sink: Sink): Decoder[] {
  const formats = contentEncoding.split(',').map((coding) => FORMATS.get(coding.trim().toLowerCase()));
  if (formats.length > MOST_CODINGS)
    throw new Error(`too many content-encodings in response: ${formats.length}, maximum allowed is ${MOST_CODINGS}`);
  const decoders: Decoder[] = [];
  for (const format of formats) {
    if (format === undefined) return [];
    const next = decoders.at(-1);
    const decoder = new Decoder(format, next ?? sink);
    if (next !== undefined) next.source = decoder;
    decoders.push(decoder);
  }
  return decoders;
}
