// --experimental-network-inspection: reports the requests of node:http, fetch and WebSocket, from their diagnostics
// channels.

import type { ClientRequest, IncomingMessage } from 'node:http';
import { Buffer } from '../../../core/buffer/buffer';
import { channel } from '../../../core/diagnostics/channel';
import type { AnyFunction } from '../../../core/errors/validate';
import { MIMEType } from '../../../core/util/mime';
import { Network } from './domain';

type Fields = Record<string, string>;

interface FetchRequest {
  origin: unknown;
  path: string;
  method: string;
  /** Names and values by turns. */
  headers: unknown[];
  body: unknown;
}

const ids = new WeakMap<object, string>();
let lastId = 0;

/** The parameters that every event of a request has. */
function about(request: object) {
  const requestId = ids.getOrInsertComputed(request, () => `node-network-event-${++lastId}`);
  return { requestId, timestamp: process.uptime() };
}

const SEPARATORS: Record<string, string | undefined> = { cookie: '; ', 'set-cookie': '\n' };

function joinFields(namesAndValues: unknown[]): Fields {
  const fields: Fields = Object.create(null);
  for (let at = 0; at < namesAndValues.length; at += 2) {
    const name = `${namesAndValues[at]}`.toLowerCase();
    const separator = (Object.hasOwn(SEPARATORS, name) && SEPARATORS[name]) || ', ';
    fields[name] = [fields[name] ?? [], namesAndValues[at + 1]].flat().join(separator);
  }
  return fields;
}

function contentType(headers: Fields): { mimeType: string; charset: string } {
  try {
    const type = new MIMEType(headers['content-type']);
    return { mimeType: type.essence, charset: type.params.get('charset')?.toLowerCase() ?? '' };
  } catch {
    return { mimeType: '', charset: '' };
  }
}

function reportRequest(key: object, url: string, method: string, headers: Fields, hasPostData: boolean): void {
  const { mimeType, charset } = contentType(headers);
  Network.requestWillBeSent({
    ...about(key),
    wallTime: Date.now() / 1000,
    charset: charset || (/^text\/|json$|urlencoded$/.test(mimeType) ? 'utf-8' : ''),
    request: { url, method, headers, hasPostData },
  });
}

function reportResponse(key: object, type: string, url: string, status: unknown, statusText: unknown, raw: unknown[]) {
  const headers = joinFields(raw);
  const response = { url, status, statusText, headers, ...contentType(headers) };
  Network.responseReceived({ ...about(key), type, response });
}

function reportData(key: object, data: Uint8Array): void {
  Network.dataReceived({ ...about(key), dataLength: data.length, encodedDataLength: data.length, data });
}

function httpUrl(request: ClientRequest): string {
  const { path, protocol } = request;
  return path.startsWith('/') ? `${protocol}//${request.getHeader('host') ?? request.host}${path}` : path;
}

const fetchUrl = ({ origin, path }: FetchRequest) => `${origin}${path}`;

/** Sees the body go by without reading it, which would start the stream. */
function watchBody(request: object, response: IncomingMessage): void {
  const { push } = response;
  const watching = (chunk: Uint8Array | null, encoding?: BufferEncoding) => {
    if (chunk) reportData(request, chunk);
    return push.call(response, chunk, encoding);
  };
  Object.defineProperty(response, 'push', { value: watching, writable: true, configurable: true });
  response.once('close', () => {
    if (response.complete) Network.loadingFinished(about(request));
    else Network.loadingFailed({ ...about(request), type: 'Other', errorText: 'The response was cut short' });
  });
}

const reportFailure =
  (type: string) =>
  ({ request, error }: { request: object; error: unknown }) =>
    Network.loadingFailed({ ...about(request), type, errorText: `${error}` });

const SUBSCRIBERS = {
  'http.client.request.created'({ request }: { request: ClientRequest }) {
    const headers = joinFields(Object.entries(request.getHeaders()).flat());
    reportRequest(request, httpUrl(request), request.method, headers, false);
  },
  'http.client.response.finish'({ request, response }: { request: ClientRequest; response: IncomingMessage }) {
    reportResponse(
      request,
      'Other',
      httpUrl(request),
      response.statusCode,
      response.statusMessage,
      response.rawHeaders,
    );
    watchBody(request, response);
  },
  'http.client.request.error': reportFailure('Other'),

  'undici:request:create'({ request }: { request: FetchRequest }) {
    reportRequest(request, fetchUrl(request), request.method, joinFields(request.headers), Boolean(request.body));
  },
  'undici:request:bodyChunkSent'({ request, chunk }: { request: object; chunk: Uint8Array | string }) {
    Network.dataSent({ ...about(request), data: typeof chunk === 'string' ? Buffer.from(chunk) : chunk });
  },
  'undici:request:bodySent': ({ request }: { request: object }) =>
    Network.dataSent({ ...about(request), finished: true }),
  'undici:request:headers'(message: {
    request: FetchRequest;
    response: { statusCode: number; statusText: string; headers: unknown[] };
  }) {
    const { request, response } = message;
    reportResponse(request, 'Fetch', fetchUrl(request), response.statusCode, response.statusText, response.headers);
  },
  'undici:request:bodyChunkReceived': ({ request, chunk }: { request: object; chunk: Uint8Array }) =>
    reportData(request, chunk),
  'undici:request:trailers': ({ request }: { request: object }) => Network.loadingFinished(about(request)),
  'undici:request:error': reportFailure('Fetch'),

  'undici:websocket:open'({ websocket, handshakeResponse }: { websocket: { url: string }; handshakeResponse: object }) {
    Network.webSocketCreated({ requestId: about(websocket).requestId, url: websocket.url });
    Network.webSocketHandshakeResponseReceived({ ...about(websocket), response: handshakeResponse });
  },
  'undici:websocket:close': ({ websocket }: { websocket: object }) => Network.webSocketClosed(about(websocket)),
};

let isFollowing = false;

export function followTraffic(isWanted: boolean): void {
  if (isWanted === isFollowing) return;
  isFollowing = isWanted;
  for (const [name, subscriber] of Object.entries(SUBSCRIBERS))
    channel(name)[isWanted ? 'subscribe' : 'unsubscribe'](subscriber as AnyFunction);
}
