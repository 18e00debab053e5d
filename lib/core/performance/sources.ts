// The entries that gyre makes by itself. Each source runs only while its type is observed, and those for
// I/O listen on diagnostics channels, so the modules that they time know nothing of them.

import type { ClientRequest, IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { close } from '../../native/resource';
import { watchGc } from '../../native/timing';
import { channel, type Subscriber } from '../diagnostics/channel';
import { now } from '../loop/clock';
import { kInternal, type PerformanceEntry, PerformanceNodeEntry } from './entry';

/** Starts reporting, and returns the function that stops it. */
type Source = (report: (entry: PerformanceEntry) => void) => () => void;

function listen(subscribers: Record<string, (message: never) => void>): () => void {
  const all = Object.entries(subscribers) as unknown as [string, Subscriber][];
  for (const [name, subscriber] of all) channel(name).subscribe(subscriber);
  return () => {
    for (const [name, subscriber] of all) channel(name).unsubscribe(subscriber);
  };
}

function endedNow(type: string, name: string, start: number, detail: object): PerformanceEntry {
  return new PerformanceNodeEntry(kInternal, name, type, start, now() - start, detail);
}

const gc: Source = (report) => {
  const watch = watchGc((start, duration, kind, flags) =>
    report(new PerformanceNodeEntry(kInternal, 'gc', 'gc', start, duration, { kind, flags })),
  );
  return () => close(watch);
};

const http: Source = (report) => {
  const starts = new WeakMap<object, number>();
  const begin = ({ request }: { request: object }) => starts.set(request, now());
  function end(
    name: string,
    request: object,
    req: object,
    response: IncomingMessage | ServerResponse,
    headers: object,
  ) {
    const start = starts.get(request);
    const res = { statusCode: response.statusCode, statusMessage: response.statusMessage, headers };
    if (start !== undefined) report(endedNow('http', name, start, { req, res }));
  }
  return listen({
    'http.server.request.start': begin,
    'http.client.request.created': begin,
    'http.server.response.finish'({ request, response }: { request: IncomingMessage; response: ServerResponse }) {
      const { method, url, headers } = request;
      end('HttpRequest', request, { method, url, headers }, response, response.getHeaders());
    },
    'http.client.response.finish'({ request, response }: { request: ClientRequest; response: IncomingMessage }) {
      const url = `${request.protocol}//${request.getHeader('host') ?? request.host}${request.path}`;
      const req = { method: request.method, url, headers: request.getHeaders() };
      end('HttpClient', request, req, response, response.headers);
    },
  });
};

const net: Source = (report) =>
  listen({
    'net.client.socket'({ socket }: { socket: Socket }) {
      const start = now();
      socket.prependOnceListener('connect', () => {
        const { remoteAddress: host, remotePort: port } = socket;
        if (port !== undefined) report(endedNow('net', 'connect', start, { host, port }));
      });
    },
  });

const dns: Source = (report) => {
  const starts = new WeakMap<object, number>();
  return listen({
    'gyre.dns.start': (query: object) => starts.set(query, now()),
    'gyre.dns.end'(query: { name: string; detail: object }) {
      const start = starts.get(query);
      if (start !== undefined) report(endedNow('dns', query.name, start, query.detail));
    },
  });
};

const http2: Source = (report) =>
  listen({
    'gyre.http2.timing': ({ name, start, detail }: { name: string; start: number; detail: object }) =>
      report(endedNow('http2', name, start, detail)),
  });

export const SOURCES = new Map(Object.entries({ dns, gc, http, http2, net }));
