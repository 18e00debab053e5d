import type { URL } from '../../../core/url/url';
import { isFieldText, isToken } from '../../http/outgoing-fields';
import { targetOf } from '../urls';
import { InvalidArgumentError, NotSupportedError } from './errors';

const IDEMPOTENT = ['GET', 'HEAD', 'PUT', 'DELETE', 'OPTIONS', 'QUERY'];

/** The head of a request. The diagnostics channels publish it, and their subscribers add headers to it. */
export class OutgoingHead {
  readonly origin: string;
  readonly protocol: string;
  readonly path: string;
  host: string;
  /** Names and values in turn, without those that frame the message or manage the connection. */
  headers: string[] = [];
  contentLength: number | null = null;
  contentType: string | null = null;
  /** The connection is to be closed afterwards. */
  reset: boolean;
  readonly idempotent: boolean;
  completed = false;
  aborted = false;

  constructor(
    readonly method: string,
    url: URL,
  ) {
    this.protocol = url.href[4] === 's' ? 'https:' : 'http:';
    this.origin = url.origin;
    this.host = url.host;
    this.path = targetOf(url);
    // A server that wrongly sends a body would have it taken for the next response.
    this.reset = method === 'HEAD';
    this.idempotent = IDEMPOTENT.includes(method);
  }

  addHeader(name: string, value: unknown): this {
    if (!isToken(name)) throw new InvalidArgumentError('invalid header key');
    if (value !== undefined)
      for (const each of [value].flat()) addField(this, name.toLowerCase(), name, `${each ?? ''}`);
    return this;
  }
}

export function addField(head: OutgoingHead, key: string, name: string, value: string): void {
  if (!isFieldText(value)) throw new InvalidArgumentError(`invalid ${name} header`);
  switch (key) {
    case 'host':
      head.host = value;
      return;
    case 'content-length':
      if (!/^\d{1,15}$/.test(value)) throw new InvalidArgumentError('invalid content-length header');
      head.contentLength = Number(value);
      return;
    case 'content-type':
      head.contentType ??= value;
      head.headers.push(name, value);
      return;
    case 'connection':
      head.reset ||= /(?:^|,)[\t ]*close[\t ]*(?:,|$)/i.test(value);
      return;
    case 'transfer-encoding':
    case 'keep-alive':
    case 'upgrade':
      throw new InvalidArgumentError(`invalid ${key} header`);
    case 'expect':
      throw new NotSupportedError('expect header not supported');
    default:
      head.headers.push(name, value);
  }
}

export function fieldLines(fields: readonly string[]): string {
  let lines = '';
  for (let i = 0; i < fields.length; i += 2) lines += `${fields[i]}: ${fields[i + 1]}\r\n`;
  return lines;
}
