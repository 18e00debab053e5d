// WebAssembly.compileStreaming() and instantiateStreaming(). They read the whole body, and then compile it.

import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { defineError } from '../../core/errors/define';
import { Response } from './response';

declare const WebAssembly: Record<'compile' | 'instantiate', (...args: unknown[]) => Promise<unknown>>;

const unfit = defineError('ERR_WEBASSEMBLY_RESPONSE', TypeError, (why: string) => `WebAssembly response ${why}`);

async function bytesOf(source: unknown): Promise<ArrayBuffer> {
  const response = await source;
  if (!(response instanceof Response))
    throw ERR_INVALID_ARG_TYPE('source', ['Response', 'Promise resolving to Response'], response);
  const type = response.headers.get('content-type');
  if (type?.toLowerCase() !== 'application/wasm') throw unfit(`has unsupported MIME type '${type}'`);
  if (!response.ok) throw unfit(`has status code ${response.status}`);
  // The class gets these members at run time.
  const body = response as unknown as Pick<globalThis.Response, 'bodyUsed' | 'arrayBuffer'>;
  if (body.bodyUsed) throw unfit('body has already been used');
  return body.arrayBuffer();
}

export async function compileStreaming(source: unknown, options?: unknown): Promise<unknown> {
  return WebAssembly.compile(await bytesOf(source), options);
}

export async function instantiateStreaming(source: unknown, imports?: unknown, options?: unknown): Promise<unknown> {
  return WebAssembly.instantiate(await bytesOf(source), imports, options);
}
