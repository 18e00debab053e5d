// What HTTP tells diagnostics_channel.

import { channel } from '../../core/diagnostics/channel';

export const onServerRequestStart = channel('http.server.request.start');
export const onServerResponseCreated = channel('http.server.response.created');
export const onServerResponseFinish = channel('http.server.response.finish');
export const onClientRequestCreated = channel('http.client.request.created');
export const onClientRequestStart = channel('http.client.request.start');
export const onClientRequestError = channel('http.client.request.error');
export const onClientResponseFinish = channel('http.client.response.finish');
