// PerformanceObserver's 'http' entries. They ride on the channels, and so cost nothing until observed.

import { now } from '../../native/timing';
import { reportOperation } from '../performance/observer';
import { onClientRequestStart, onClientResponseFinish, onServerRequestStart, onServerResponseFinish } from './channels';
import type { ClientRequest } from './client/request';
import type { IncomingMessage } from './incoming-message';
import type { ServerResponse } from './server/response';

const starts = new WeakMap<object, number>();

function noteStart(message: unknown): void {
  starts.set((message as { request: object }).request, now());
}

function report(
  name: string,
  request: object,
  req: object,
  response: IncomingMessage | ServerResponse,
  headers: object,
): void {
  const start = starts.get(request);
  const { statusCode, statusMessage } = response;
  if (start !== undefined) reportOperation('http', name, start, { req, res: { statusCode, statusMessage, headers } });
}

function reportServed(message: unknown): void {
  const { request, response } = message as { request: IncomingMessage; response: ServerResponse };
  const { method, url, headers } = request;
  report('HttpRequest', request, { method, url, headers }, response, response.getHeaders());
}

function reportAnswered(message: unknown): void {
  const { request, response } = message as { request: ClientRequest; response: IncomingMessage };
  const url = `${request.protocol}//${request.host}${request.path}`;
  report(
    'HttpClient',
    request,
    { method: request.method, url, headers: request.getHeaders() },
    response,
    response.headers,
  );
}

let observed = false;

export function setHttpObserved(wanted: boolean): void {
  if (wanted === observed) return;
  observed = wanted;
  const change = wanted ? 'subscribe' : 'unsubscribe';
  onServerRequestStart[change](noteStart);
  onServerResponseFinish[change](reportServed);
  onClientRequestStart[change](noteStart);
  onClientResponseFinish[change](reportAnswered);
}
