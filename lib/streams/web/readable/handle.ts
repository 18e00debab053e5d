// From a ReadableStream to its state. The key is a symbol and not a private name, so a Proxy of a stream works.

import { ERR_INVALID_ARG_TYPE } from '../../../core/errors/common';
import type { ReadableState } from './state';

export const kReadableState = Symbol('state');

export function readableStateOf(stream: unknown): ReadableState | undefined {
  return (stream as { [kReadableState]?: ReadableState } | null | undefined)?.[kReadableState];
}

export function stateOfArgument(stream: unknown, name: string): ReadableState {
  const state = readableStateOf(stream);
  if (state === undefined) throw ERR_INVALID_ARG_TYPE(name, 'ReadableStream', stream);
  return state;
}
