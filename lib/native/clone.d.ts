// Generated from src/bindings/threads/clone.cc by `make declarations`. Do not edit.

import type { AnyFunction, Narrowed } from './common';

/** A port's end or a descriptor on its way to another thread. It can be opened once. */
export type Parcel = { readonly brand: unique symbol };
/** The name of a codec, and what it made of an object. */
export type Packed = [codec: string, data: unknown];
export interface Transfers {
  buffers: ArrayBuffer[];
  objects: object[];
}
export interface Hooks {
  /** Makes a DataCloneError. */
  refuse: Narrowed<AnyFunction, (reason: string) => Error>;
  /** For an object that has the codec key, or that V8 cannot look into. */
  pack: Narrowed<AnyFunction, (object: object) => Packed>;
  unpack: Narrowed<AnyFunction, (packed: Packed) => object>;
  /** Gives up the transferred objects, once the rest of a message has been written. */
  send: Narrowed<AnyFunction, (objects: object[]) => Packed[]>;
  receive: Narrowed<AnyFunction, (packed: Packed[]) => object[]>;
}
export function setHooks(codecKey: symbol, hooks: Hooks): void;
export function clone(value: unknown, transfers?: Transfers): unknown;
/** These marks are not inherited. */
export function forbidCloning(object: object): void;
export function forbidTransfer(object: object): void;
export function isTransferForbidden(object: object): boolean;
