// Tracers follow fetch through the diagnostics channels that undici documents.

import { channel } from '../../../core/diagnostics/channel';

export const onCreate = channel('undici:request:create');
export const onBodyChunkSent = channel('undici:request:bodyChunkSent');
export const onBodySent = channel('undici:request:bodySent');
export const onHeaders = channel('undici:request:headers');
export const onBodyChunkReceived = channel('undici:request:bodyChunkReceived');
export const onTrailers = channel('undici:request:trailers');
export const onError = channel('undici:request:error');
export const onSendHeaders = channel('undici:client:sendHeaders');
export const onBeforeConnect = channel('undici:client:beforeConnect');
export const onConnected = channel('undici:client:connected');
export const onConnectError = channel('undici:client:connectError');
