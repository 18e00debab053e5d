// The answers to data: and blob: URLs.

import { resolveObjectURL } from '../../core/url/object-urls';
import * as native from '../../native/fetch';
import type { Blob } from '../../streams/web/blob';
import { Body, type Content } from './body/body';
import { HeaderList } from './header-list';
import { parseMediaType } from './media-type';
import type { RequestState } from './request-state';
import { ResponseState } from './response';

function answer(status: 200 | 206, content: Content, fields: Record<string, string>): ResponseState {
  const headers = new HeaderList();
  for (const [name, value] of Object.entries(fields)) headers.appendReceived(name, value);
  return new ResponseState(status, status === 200 ? 'OK' : 'Partial Content', headers, new Body(content));
}

function fetchData({ url }: RequestState): ResponseState {
  const parsed = native.parseDataUrl(url.href);
  if (parsed === undefined) throw new Error('failed to fetch the data URL');
  const type = parseMediaType(parsed[0]) ?? 'text/plain;charset=US-ASCII';
  return answer(200, new Uint8Array(parsed[1]), { 'content-type': `${type}` });
}

function fetchBlob({ url, method, headers }: RequestState): ResponseState {
  if (url.search !== '') throw new Error('NetworkError when attempting to fetch resource.');
  if (method !== 'GET') throw new Error('invalid method');
  const blob = resolveObjectURL(url.href) as Blob | undefined;
  if (blob === undefined) throw new Error('no blob has this URL');
  const { size, type } = blob;
  const range = headers.get('range');
  if (range === undefined) return answer(200, blob, { 'content-length': `${size}`, 'content-type': type });

  const [, from = '', to = ''] = /^bytes[\t ]*=[\t ]*(?![\t ])(\d*)[\t ]*-[\t ]*(\d*)$/.exec(range) ?? [];
  const first = from === '' ? Math.max(size - Number(to), 0) : Number(from);
  const last = from === '' || to === '' ? size - 1 : Math.min(Number(to), size - 1);
  if (first > last) throw new Error('the range is not within the blob');
  return answer(206, blob.slice(first, last + 1, type), {
    'content-length': `${last + 1 - first}`,
    'content-type': type,
    'content-range': `bytes ${first}-${last}/${size}`,
  });
}

/** Throws the cause of the failure. */
export function fetchLocally(request: RequestState): ResponseState {
  const { protocol } = request.url;
  if (protocol === 'data:') return fetchData(request);
  if (protocol === 'blob:') return fetchBlob(request);
  if (protocol === 'about:') throw new Error('about scheme is not supported');
  throw new Error(protocol === 'file:' ? 'not implemented... yet...' : 'unknown scheme');
}
