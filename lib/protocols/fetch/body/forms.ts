// FormData to a body, and back.

import { Buffer } from '../../../core/buffer/buffer';
import { encodeUtf8 } from '../../../core/text/encoding';
import { URLSearchParams } from '../../../core/url/search-params';
import type { MIMEType } from '../../../core/util/mime';
import { randomUUID } from '../../../io/crypto/random';
import * as native from '../../../native/fetch';
import { Blob, File, fillBlob, type Part, partsOf, type StoredPart } from '../../../streams/web/blob';
import { type Entry, entriesOf, FormData } from '../form-data';
import { Body } from './body';
import { decodeText, type OwnBytes } from './bytes';

const withCrlf = (text: string) => text.replace(/\r\n?|\n/g, '\r\n');
const quoted = (name: string) => `"${name.replace(/[\n\r"]/g, encodeURIComponent)}"`;

/** A subclass may keep its bytes elsewhere, and give them through stream(). */
function partReadingFrom(blob: Blob): StoredPart {
  return {
    length: blob.size,
    subarray: (start, end) => partReadingFrom(blob.slice(start, end)),
    async *chunks() {
      for await (const chunk of blob.stream()) yield new Uint8Array(chunk);
    },
  };
}

export function encodeForm(form: FormData): Body {
  // Unguessable, so that no value can end its own part.
  const boundary = `----formdata-gyre-${randomUUID().replaceAll('-', '')}`;
  const parts: Part[] = [];
  let text = '';
  for (const [name, value] of entriesOf(form)) {
    text += `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(withCrlf(name))}`;
    if (typeof value === 'string') {
      text += `\r\n\r\n${withCrlf(value)}\r\n`;
      continue;
    }
    const type = value.type || 'application/octet-stream';
    parts.push(encodeUtf8(`${text}; filename=${quoted(value.name)}\r\nContent-Type: ${type}\r\n\r\n`));
    for (const part of value.stream === Blob.prototype.stream ? partsOf(value) : [partReadingFrom(value)])
      parts.push(part);
    text = '\r\n';
  }
  text += `--${boundary}--\r\n`;
  const content = parts.length === 0 ? text : fillBlob(new Blob(), [...parts, encodeUtf8(text)]);
  const body = new Body(content, `multipart/form-data; boundary=${boundary}`);
  body.form = form;
  return body;
}

function multipartEntries(bytes: OwnBytes, boundary: string | null): Entry[] {
  const parts = boundary === null ? 'missing boundary in content-type header' : native.parseMultipart(bytes, boundary);
  if (typeof parts === 'string')
    throw new TypeError('Failed to parse body as FormData.', { cause: new TypeError(parts) });
  return parts.map(([name, filename, type = 'text/plain', isBase64, start, end]) => {
    const content = isBase64 ? Buffer.from(decodeText(bytes, start, end), 'base64') : bytes.subarray(start, end);
    if (filename === undefined) return [name, decodeText(content)];
    // A small file is copied, so that keeping it does not keep the whole body.
    const part = content.length * 2 < bytes.length || isBase64 ? new Uint8Array(content) : content;
    return [name, fillBlob(new File([], filename, { type }), [part])];
  });
}

export function decodeForm(bytes: OwnBytes, type: MIMEType | undefined): FormData {
  let entries: Iterable<Entry>;
  if (type?.essence === 'multipart/form-data') entries = multipartEntries(bytes, type.params.get('boundary'));
  // The "&" keeps a leading "?" in the first name.
  else if (type?.essence === 'application/x-www-form-urlencoded')
    entries = new URLSearchParams(`&${decodeText(bytes)}`);
  else throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
  const form = new FormData();
  for (const entry of entries) entriesOf(form).push(entry);
  return form;
}
