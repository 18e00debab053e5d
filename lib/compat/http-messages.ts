// The private members of HTTP's messages.

import { mergeField } from '../protocols/http/incoming-fields';
import { IncomingMessage } from '../protocols/http/incoming-message';
import { OutgoingMessage } from '../protocols/http/outgoing-message';
import type { Rare } from '../protocols/http/output';
import { kRare } from '../protocols/http/symbols';

/** For adapters from cloud functions, such as serverless-express. `lines` has names and values in turn. */
function _addHeaderLines(this: IncomingMessage, lines: string[] | undefined, count: number): void {
  if (!lines?.length) return;
  const merged = this.complete ? this.trailers : this.headers;
  if (this.complete) this.rawTrailers = lines;
  else this.rawHeaders = lines;
  for (let i = 0; i < count; i += 2)
    mergeField(merged, lines[i].toLowerCase(), lines[i + 1], this.joinDuplicateHeaders);
}

/** A write of the backlog is its head or framing, its data, and more framing. Only the data is not Latin-1. */
function piecesOf(rare: Rare, write: Rare['backlog'][number]): object[] {
  return ([0, 1, 2] as const)
    .filter((part) => write[part].length > 0)
    .map((part) => ({
      encoding: part === 1 ? 'utf8' : 'latin1',
      get data() {
        return write[part];
      },
      set data(data) {
        rare.backlogSize += data.length - write[part].length;
        write[part] = data as string;
      },
    }));
}

Object.defineProperty(IncomingMessage.prototype, '_addHeaderLines', {
  value: _addHeaderLines,
  writable: true,
  configurable: true,
});

// For http-proxy-agent, and so proxy-agent, which rewrites the head of a request that has no socket yet.
Object.defineProperty(OutgoingMessage.prototype, 'outputData', {
  configurable: true,
  get(this: OutgoingMessage) {
    const rare = this[kRare];
    return rare?.backlog.flatMap((write) => piecesOf(rare, write)) ?? [];
  },
  set(this: OutgoingMessage, value: unknown) {
    Object.defineProperty(this, 'outputData', { value, writable: true, enumerable: true, configurable: true });
  },
});
