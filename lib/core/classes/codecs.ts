// How a class says that its instances can be cloned or transferred.

import { load } from '../library/loader';

export interface Codec<T extends object = object, Data = unknown> {
  /** False for an object that only has the class's prototype, which is then cloned as a plain one. */
  isGenuine?(object: T): boolean;
  /** Returns anything that can be cloned. A native value in it is shared with the receiver. */
  pack(object: T): Data;
  unpack(data: Data): T;
  /** If this is present, objects must be in the transfer list, and pack() leaves them unusable. */
  refuseTransfer?(object: T): string | undefined;
}

/** Holds the name of an object's codec. */
export const kCodec = Symbol('kCodec');

const codecs = new Map<string, Codec>();

/** `moduleId` is the caller's `module.id`: a thread that receives such an object loads that module. */
export function defineCodec<T extends object, Data>(
  moduleId: string,
  Class: { name: string; prototype: T },
  codec: Codec<T, Data>,
): void {
  Object.defineProperty(Class.prototype, kCodec, { value: nameCodec(moduleId, Class.name, codec) });
}

/** For a codec that only some instances have. They hold the result under `kCodec`. */
export function nameCodec<T extends object, Data>(moduleId: string, className: string, codec: Codec<T, Data>): string {
  const name = `${moduleId}#${className}`;
  codecs.set(name, codec as Codec);
  return name;
}

export function codecNamed(name: string): Codec {
  if (!codecs.has(name)) load(name.slice(0, name.indexOf('#')));
  return codecs.get(name) as Codec;
}

/** For a class whose state is all private, and which would otherwise be cloned as an empty object. */
export function refuseCloning(Class: { prototype: object }): void {
  Object.defineProperty(Class.prototype, kCodec, { value: undefined });
}
