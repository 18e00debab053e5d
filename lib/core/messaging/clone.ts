// The part of structured cloning that knows lib's classes. Importing it sets cloning up.

import type { Packed, Transfers } from '../../native/clone';
import * as native from '../../native/clone';
import { codecNamed, kCodec } from '../classes/codecs';
import { lazy } from '../library/lazy';
import { onStart } from '../library/startup';
import { isRealEnvironment } from '../process/environment';
import { isArrayBuffer } from '../util/types';

const exceptions = lazy(() => require(import('../errors/dom-exception')));

const PLAIN = '';

export const isObject = (value: unknown): value is object => Object(value) === value;

export function dataCloneError(reason: string): Error {
  return new (exceptions().DOMException)(reason, 'DataCloneError');
}

const codecNameOf = (object: object) => (object as { [kCodec]?: string })[kCodec];

const isPrototype = (object: object) =>
  Object.getOwnPropertyDescriptor(object, 'constructor')?.value?.prototype === object;

function pack(object: object): Packed {
  if (isRealEnvironment(object)) return [PLAIN, { ...object }];
  const name = codecNameOf(object);
  // A subclass's prototype inherits the refusal, but has none of an instance's private state.
  if (name === undefined && isPrototype(object) && !Object.hasOwn(object, kCodec)) return [PLAIN, { ...object }];
  if (name === undefined) throw dataCloneError('Cannot clone object of unsupported type.');
  const codec = codecNamed(name);
  if (codec.isGenuine?.(object) === false) return [PLAIN, { ...object }];
  if (codec.refuseTransfer)
    throw dataCloneError('Object that needs transfer was found in message but not listed in transferList');
  return [name, codec.pack(object)];
}

function unpack(packed: Packed): object {
  if (arrivals.foreignUnpack) return arrivals.foreignUnpack(packed);
  const [name, data] = packed;
  return name === PLAIN ? (data as object) : codecNamed(name).unpack(data);
}

export const arrivals = {
  /** Set while a port in a vm context takes a message, to make its objects in that context. */
  foreignUnpack: undefined as typeof unpack | undefined,
  /** What the last message transferred. */
  objects: undefined as object[] | undefined,
};

function receive(sent: Packed[]): object[] {
  arrivals.objects = sent.map(unpack);
  return arrivals.objects;
}

function checkTransferable(object: object): void {
  const name = codecNameOf(object);
  const codec = name === undefined ? undefined : codecNamed(name);
  if (!codec?.refuseTransfer) throw dataCloneError('Found invalid value in transferList.');
  const reason = codec.refuseTransfer(object);
  if (reason !== undefined) throw dataCloneError(reason);
}

function send(objects: object[]): Packed[] {
  // Again, since a getter in the message may have closed one.
  objects.forEach(checkTransferable);
  return objects.map((object) => {
    const name = codecNameOf(object) as string;
    return [name, codecNamed(name).pack(object)];
  });
}

/** Checks a transfer list and sorts it. Undefined if it is empty. */
export function toTransfers(list: readonly unknown[]): Transfers | undefined {
  if (list.length === 0) return undefined;
  const transfers: Transfers = { buffers: [], objects: [] };
  const seen = new Set<object>();
  for (const item of list) {
    if (!isObject(item)) throw dataCloneError('Found invalid value in transferList.');
    if (native.isTransferForbidden(item)) throw dataCloneError('Cannot transfer object of unsupported type.');
    if (isArrayBuffer(item)) transfers.buffers.push(item);
    else {
      checkTransferable(item);
      transfers.objects.push(item);
    }
    if (seen.has(item)) throw dataCloneError(`Transfer list contains duplicate ${item.constructor.name}`);
    seen.add(item);
  }
  return transfers;
}

export function markAsUncloneable(value: unknown): void {
  if (isObject(value)) native.forbidCloning(value);
}

export function markAsUntransferable(value: unknown): void {
  if (isObject(value)) native.forbidTransfer(value);
}

export function isMarkedAsUntransferable(value: unknown): boolean {
  return isObject(value) && native.isTransferForbidden(value);
}

onStart(() => native.setHooks(kCodec, { refuse: dataCloneError, pack, unpack, send, receive }));
