// The Network domain, and `inspector.Network`, by which gyre's clients and any library report their requests.

import { Buffer } from '../../../core/buffer/buffer';
import { ERR_INVALID_ARG_TYPE } from '../../../core/errors/common';
import { checkNumber, checkObject, checkString } from '../../../core/errors/validate';
import { optionEnabled } from '../../../core/library/options';
import { isUint8Array } from '../../../core/util/types';
import { callSites } from '../../../native/introspect';
import { type Commands, notify, type Params, reporters } from '../domain';
import { Recording } from './recording';

const MOST_BYTES = 100 << 20;
const MOST_BODY_BYTES = 5 << 20;
const INITIATOR_FRAMES = 50;

/** By session. */
const recordings = new Map<number, Recording>();

function recordingOf(session: number): Recording {
  const recording = recordings.get(session);
  if (!recording) throw new Error('The Network domain is not enabled');
  return recording;
}

function updateTraffic(): undefined {
  if (optionEnabled('--experimental-network-inspection'))
    require(import('./traffic')).followTraffic(recordings.size > 0);
}

export const networkCommands: Commands = {
  'Network.enable'({ maxTotalBufferSize = MOST_BYTES, maxResourceBufferSize = MOST_BODY_BYTES }, session) {
    recordings.getOrInsert(session, new Recording(Number(maxTotalBufferSize), Number(maxResourceBufferSize)));
    return updateTraffic();
  },
  'Network.disable': (_, session) => (recordings.delete(session) ? updateTraffic() : undefined),
  'Network.getRequestPostData'({ requestId }, session) {
    const { request } = recordingOf(session).find(requestId);
    if (!request.isFinished) throw new Error('Request data is not finished yet');
    if (!request.isText) throw new Error('Unable to serialize binary request body');
    return { postData: request.whole().toString() };
  },
  'Network.getResponseBody'({ requestId }, session) {
    const { response, isStreaming } = recordingOf(session).find(requestId);
    if (isStreaming) throw new Error('Response body of the request is been streamed');
    if (!response.isFinished) throw new Error('Response data is not finished yet');
    return { body: response.whole().toString(response.isText ? 'utf8' : 'base64'), base64Encoded: !response.isText };
  },
  'Network.streamResourceContent'({ requestId }, session) {
    const exchange = recordingOf(session).find(requestId);
    exchange.isStreaming = true;
    return { bufferedData: exchange.response.whole().toString('base64') };
  },
};

function initiator(): object {
  const callFrames = callSites(INITIATOR_FRAMES)
    .filter(([, , url]) => !url.startsWith('node:internal/tools/inspector/'))
    .map(([functionName, id, url, line, column]) => ({
      functionName,
      scriptId: `${id}`,
      url,
      lineNumber: line - 1,
      columnNumber: column - 1,
    }));
  return { type: 'script', stack: { callFrames } };
}

function part(params: Params, name: string): Params {
  checkObject(params[name], `params.${name}`);
  return params[name] as Params;
}

function bytesOf({ data }: Params): Uint8Array {
  if (!isUint8Array(data)) throw ERR_INVALID_ARG_TYPE('params.data', 'Uint8Array', data);
  return data as Uint8Array;
}

/** An event that has a request's id. `report` is called for each session that wants events. */
function event(report: (params: Params & { requestId: string }, recording: Recording, session: number) => void) {
  return (params: Params) => {
    for (const [session, recording] of recordings) {
      checkString(params.requestId, 'params.requestId');
      if (params.timestamp !== undefined) checkNumber(params.timestamp, 'params.timestamp');
      report(params as Params & { requestId: string }, recording, session);
    }
  };
}

const passOn = (name: string) => event((params, _, session) => notify(session, `Network.${name}`, params));

export const Network = reporters({
  requestWillBeSent: event(({ charset, ...params }, recording, session) => {
    const request = { hasPostData: false, ...part(params, 'request') };
    const body = recording.begin(params.requestId).request;
    body.isText = charset === 'utf-8';
    body.isFinished = !request.hasPostData;
    notify(session, 'Network.requestWillBeSent', { ...params, request, initiator: initiator() });
  }),
  dataSent: event((params, recording) => {
    const body = recording.exchanges.get(params.requestId)?.request;
    if (!body) return;
    if (params.finished) body.isFinished = true;
    else recording.append(body, bytesOf(params));
  }),
  responseReceived: event((params, recording, session) => {
    const response = { mimeType: '', charset: '', ...part(params, 'response') };
    const exchange = recording.exchanges.get(params.requestId);
    if (exchange) exchange.response.isText = response.charset === 'utf-8';
    notify(session, 'Network.responseReceived', { ...params, response });
  }),
  dataReceived: event((params, recording, session) => {
    const exchange = recording.exchanges.get(params.requestId);
    if (exchange?.isStreaming)
      notify(session, 'Network.dataReceived', { ...params, data: Buffer.from(bytesOf(params)).toString('base64') });
    else if (exchange) recording.append(exchange.response, bytesOf(params));
  }),
  loadingFinished: event((params, recording, session) => {
    const exchange = recording.exchanges.get(params.requestId);
    if (exchange) exchange.response.isFinished = true;
    notify(session, 'Network.loadingFinished', params);
  }),
  loadingFailed: passOn('loadingFailed'),
  webSocketCreated: event((params, _, session) =>
    notify(session, 'Network.webSocketCreated', { ...params, initiator: initiator() }),
  ),
  webSocketHandshakeResponseReceived: passOn('webSocketHandshakeResponseReceived'),
  webSocketClosed: passOn('webSocketClosed'),
});
