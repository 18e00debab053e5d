/** A port's end or a descriptor on its way to another thread. It can be opened once. */
export type Parcel = { readonly parcel: unique symbol };

/** The name of a codec, and what it made of an object. */
export type Packed = [codec: string, data: unknown];

export interface Transfers {
  buffers: ArrayBuffer[];
  objects: object[];
}

export interface Hooks {
  /** Makes a DataCloneError. */
  refuse(reason: string): Error;
  /** For an object that has the codec key, or that V8 cannot look into. */
  pack(object: object): Packed;
  unpack(packed: Packed): object;
  /** Gives up the transferred objects, once the rest of a message has been written. */
  send(objects: object[]): Packed[];
  receive(packed: Packed[]): object[];
}

export function setHooks(codecKey: symbol, hooks: Hooks): void;
export function clone(value: unknown, transfers?: Transfers): unknown;
// These are not inherited.
export function forbidCloning(object: object): void;
export function forbidTransfer(object: object): void;
export function isTransferForbidden(object: object): boolean;
