// The private state of messages. Express replaces their prototypes and packages make them without `new`,
// so `#private` fields will not do.

export const kWire = Symbol('kWire');
export const kOwner = Symbol('kOwner');
export const kFields = Symbol('kFields');
export const kFlags = Symbol('kFlags');
export const kRare = Symbol('kRare');
export const kHeaders = Symbol('kHeaders');
export const kState = Symbol('kState');
