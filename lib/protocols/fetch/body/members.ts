// What Request and Response share: https://fetch.spec.whatwg.org/#body-mixin

import { lazy } from '../../../core/library/lazy';
import { Blob, fillBlob } from '../../../streams/web/blob';
import type { HeaderList } from '../header-list';
import { Body, type ByteStream } from './body';
import { decodeText, free, type OwnBytes } from './bytes';
import type { Collector } from './inflow';

const forms = lazy(() => require(import('./forms')));
const mediaTypes = lazy(() => require(import('../media-type')));
const textStreams = lazy(() => require(import('../../../streams/web/encoding-streams')));

export interface Message {
  headers: HeaderList;
  body: Body | undefined;
}

type Convert = (bytes: OwnBytes, headers: HeaderList) => unknown;

const withoutMark = (text: string) => (text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);
// As on Node, a body goes through a script's replacement of JSON.parse().
const parseJson = (text: string) => globalThis.JSON.parse(withoutMark(text));

function exchangeForText(bytes: OwnBytes): string {
  const text = decodeText(bytes);
  free(bytes);
  return text;
}

const toBytes: Convert = (bytes) => bytes;
const toArrayBuffer: Convert = (bytes) => bytes.buffer;
const toText: Convert = (bytes) => withoutMark(exchangeForText(bytes));
const toJson: Convert = (bytes) => parseJson(exchangeForText(bytes));
const toForm: Convert = (bytes, headers) => forms().decodeForm(bytes, mediaTypes().mediaTypeOf(headers));
const toBlob: Convert = (bytes, headers) =>
  fillBlob(new Blob([], { type: mediaTypes().mediaTypeOf(headers) ?? '' }), [bytes]);

class Reading implements Collector {
  constructor(
    private readonly convert: Convert,
    private readonly headers: HeaderList,
    private readonly resolve: (value: unknown) => void,
    readonly onError: (reason: unknown) => void,
  ) {}

  onBytes(bytes: OwnBytes): void {
    try {
      this.resolve(this.convert(bytes, this.headers));
    } catch (error) {
      this.onError(error);
    }
  }
}

function usableBody({ body }: Message): Body {
  if (body?.isUnusable) throw new TypeError('Body is unusable: Body has already been read');
  return body ?? new Body('');
}

/** `messageOf` throws for an object of another class. */
export function includeBody(prototype: object, messageOf: (owner: unknown) => Message): void {
  function read(owner: unknown, convert: Convert, convertText?: (text: string) => unknown): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const message = messageOf(owner);
      const body = usableBody(message);
      const text = convertText && body.takeText();
      if (text !== undefined) resolve(convertText?.(text));
      else body.collect(new Reading(convert, message.headers, resolve, reject));
    });
  }
  const members = {
    get body(): ByteStream | null {
      return messageOf(this).body?.stream ?? null;
    },
    get bodyUsed(): boolean {
      return messageOf(this).body?.isUsed ?? false;
    },
    blob() {
      return read(this, toBlob);
    },
    arrayBuffer() {
      return read(this, toArrayBuffer);
    },
    text() {
      return read(this, toText, withoutMark);
    },
    json() {
      return read(this, toJson, parseJson);
    },
    formData() {
      return read(this, toForm);
    },
    bytes() {
      return read(this, toBytes);
    },
    textStream() {
      return usableBody(messageOf(this)).stream.pipeThrough(new (textStreams().TextDecoderStream)());
    },
  };
  Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(members));
}
