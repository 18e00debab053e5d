// The Streams standard, from web-streams-polyfill, with what Node adds to it.

import * as polyfill from 'web-streams-polyfill';
import { correctLibrary } from './corrections';
import { addNodeMembers } from './node-members';
import { makeTransferable } from './transfer';

correctLibrary();
addNodeMembers();
makeTransferable();

export const {
  ByteLengthQueuingStrategy,
  CountQueuingStrategy,
  ReadableByteStreamController,
  ReadableStream,
  ReadableStreamBYOBReader,
  ReadableStreamBYOBRequest,
  ReadableStreamDefaultController,
  ReadableStreamDefaultReader,
  TransformStream,
  TransformStreamDefaultController,
  WritableStream,
  WritableStreamDefaultController,
  WritableStreamDefaultWriter,
} = polyfill;

export type ReadableStream<T = unknown> = polyfill.ReadableStream<T>;
export type WritableStream<T = unknown> = polyfill.WritableStream<T>;
export type TransformStream<In = unknown, Out = unknown> = polyfill.TransformStream<In, Out>;
