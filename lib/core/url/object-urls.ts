// The blobs that URL.createObjectURL() has named.

import { ERR_INVALID_ARG_TYPE } from '../errors/common';
import { coreHooks } from '../library/hooks';
import { URL } from './url';

const blobs = new Map<string, object>();

function keyOf(url: string): string {
  const parsed = URL.parse(url);
  return parsed ? parsed.protocol + parsed.pathname : '';
}

export function createObjectURL(blob: unknown): string {
  if (!coreHooks.isBlob(blob)) throw ERR_INVALID_ARG_TYPE('obj', 'Blob', blob);
  const url = `blob:nodedata:${coreHooks.randomUuid()}`;
  blobs.set(url, blob);
  return url;
}

export function revokeObjectURL(url: string): void {
  blobs.delete(keyOf(url));
}

export function resolveObjectURL(url: string): object | undefined {
  return blobs.get(keyOf(`${url}`));
}
