// From a ReadableStream to its state. The key is a symbol and not a private name, so a Proxy of a stream works.

import { ERR_INVALID_ARG_TYPE } from '../../../core/errors/common';
import type { WebReadableState } from './state';

export const kReadableState = Symbol('state');

export function readableStateOf(stream: unknown): WebReadableState | undefined {
  return (stream as { [kReadableState]?: WebReadableState } | null | undefined)?.[kReadableState];
}

export function stateOfArgument(stream: unknown, name: string): WebReadableState {
  const state = readableStateOf(stream);
  if (state === undefined) throw ERR_INVALID_ARG_TYPE(name, 'ReadableStream', stream);
  return state;
}
