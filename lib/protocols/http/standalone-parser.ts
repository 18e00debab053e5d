// The native reader behind Node's undocumented HTTPParser interface, which mocking packages use to read
// the bytes that a client writes. gyre's own server and client do not go through it.

import { FastBuffer } from '../../core/buffer/buffer';
import { ERR_NOT_IMPLEMENTED } from '../../core/errors/common';
import * as native from '../../native/http';
import { HeadFlag, ReaderEvent, type ReaderListener, Strictness } from '../../native/http';
import { close, type ResourceId } from '../../native/resource';
import { unpackRaw } from './incoming-fields';
import { defaultMaxHeaderSize } from './settings';

type Event = Parameters<ReaderListener>;

// Callbacks run after the reader has returned, so that what they throw reaches the caller of execute().
const pending: Event[] = [];
let abandoned: FinalizationRegistry<ResourceId> | undefined;

function isUpgrade([event, flags]: Event): boolean {
  return event === ReaderEvent.Head && (flags & HeadFlag.Upgrade) !== 0;
}

// It holds no reference to the parser, so that one that is never freed can be collected.
function openReader(isRequest: boolean, maxHeadSize: number, strictness: Strictness): ResourceId {
  const reader = native.createReader(isRequest, false, maxHeadSize, strictness, (...event) => {
    pending.push(event);
    if (isUpgrade(event)) native.setPaused(reader, true);
  });
  return reader;
}

export class HTTPParser {
  static readonly REQUEST = 1;
  static readonly RESPONSE = 2;
  static readonly kOnMessageBegin = 0;
  static readonly kOnHeaders = 1;
  static readonly kOnHeadersComplete = 2;
  static readonly kOnBody = 3;
  static readonly kOnMessageComplete = 4;
  static readonly kOnExecute = 5;
  static readonly kOnTimeout = 6;

  [slot: number]: ((...args: unknown[]) => unknown) | null | undefined;
  #reader: ResourceId = 0;
  #isRequest = true;

  initialize(type: number, _resource?: object, maxHeaderSize = 0, leniency = 0): void {
    this.close();
    this.#isRequest = type === HTTPParser.REQUEST;
    const strictness = leniency ? Strictness.Insecure : Strictness.Strict;
    this.#reader = openReader(this.#isRequest, maxHeaderSize || defaultMaxHeaderSize(), strictness);
    abandoned ??= new FinalizationRegistry(close);
    abandoned.register(this, this.#reader, this);
  }

  /** Returns how many bytes were HTTP, which is fewer than all after an upgrade, or the parse error. */
  execute(bytes: Uint8Array): number | Error {
    if (this.#reader === 0) return 0;
    native.feed(this.#reader, bytes);
    const unread = native.takeUnread(this.#reader).byteLength;
    return this.#deliver() ?? bytes.length - unread;
  }

  finish(): Error | undefined {
    if (this.#reader !== 0) native.finish(this.#reader);
    return this.#deliver();
  }

  close(): void {
    abandoned?.unregister(this);
    close(this.#reader);
    this.#reader = 0;
  }

  free(): void {
    this.close();
  }

  /** Takes the parser off its server's list, and these are on none. */
  remove(): void {}

  #deliver(): Error | undefined {
    for (const [event, number, first, second, body] of pending.splice(0)) {
      if (event === ReaderEvent.Fault)
        return Object.assign(new Error('Parse Error'), { bytesParsed: number, code: first, reason: second });
      let isLast = true;
      if (event === ReaderEvent.Head) {
        this.#deliverHead(number, first as string, second);
        if (body !== undefined) this[HTTPParser.kOnBody]?.(new FastBuffer(body));
        isLast = (body !== undefined && !this.#isRequest) || !(number & HeadFlag.HasBody);
      } else if (event === ReaderEvent.Body) {
        this[HTTPParser.kOnBody]?.(new FastBuffer(first as ArrayBuffer));
        isLast = number === 1 && !this.#isRequest;
      } else if (first !== '') {
        this[HTTPParser.kOnHeaders]?.(unpackRaw(first as string), '');
      }
      if (isLast) this[HTTPParser.kOnMessageComplete]?.();
    }
    return undefined;
  }

  #deliverHead(flags: number, text: string, fields: string): void {
    const version = flags & HeadFlag.Version;
    const firstLine = [flags >> HeadFlag.CodeShift, text];
    const absent = [undefined, undefined];
    this[HTTPParser.kOnMessageBegin]?.();
    const skipsBody = this[HTTPParser.kOnHeadersComplete]?.(
      version >> 4,
      version & 0xf,
      unpackRaw(fields),
      ...(this.#isRequest ? [...firstLine, ...absent] : [...absent, ...firstLine]),
      (flags & HeadFlag.Upgrade) !== 0,
      (flags & HeadFlag.KeepAlive) !== 0,
    );
    if (skipsBody && flags & HeadFlag.HasBody) throw ERR_NOT_IMPLEMENTED('Skipping a body from kOnHeadersComplete');
  }
}
