// Generated from src/bindings/util/types.cc by `make declarations`. Do not edit.

export type Kind = 'Proxy' | 'Array' | 'Function' | 'TypedArray' | 'Map' | 'Set' | 'Date' | 'Error' | 'RegExp' | 'Promise' | 'ArrayBuffer' | 'SharedArrayBuffer' | 'DataView' | 'WeakMap' | 'WeakSet' | 'MapIterator' | 'SetIterator' | 'Arguments' | 'Module' | 'External' | 'Number' | 'String' | 'Boolean' | 'BigInt' | 'Symbol' | 'Object';
export function kindNames(): Kind[];
/** An index into kindNames(). */
export function kindOf(value: unknown): number;
export function isArgumentsObject(value: unknown): value is IArguments;
export function isArrayBuffer(value: unknown): value is ArrayBuffer;
export function isAsyncFunction(value: unknown): boolean;
export function isBigIntObject(value: unknown): boolean;
export function isBooleanObject(value: unknown): boolean;
export function isDate(value: unknown): value is Date;
export function isExternal(value: unknown): boolean;
export function isGeneratorFunction(value: unknown): boolean;
export function isGeneratorObject(value: unknown): value is Generator;
export function isMap(value: unknown): value is Map<unknown, unknown>;
export function isMapIterator(value: unknown): boolean;
export function isModuleNamespaceObject(value: unknown): boolean;
export function isNativeError(value: unknown): value is Error;
export function isNumberObject(value: unknown): boolean;
export function isPromise(value: unknown): value is Promise<unknown>;
export function isProxy(value: unknown): boolean;
export function isRegExp(value: unknown): value is RegExp;
export function isSet(value: unknown): value is Set<unknown>;
export function isSetIterator(value: unknown): boolean;
export function isSharedArrayBuffer(value: unknown): value is SharedArrayBuffer;
export function isStringObject(value: unknown): boolean;
export function isSymbolObject(value: unknown): boolean;
export function isWeakMap(value: unknown): value is WeakMap<WeakKey, unknown>;
export function isWeakSet(value: unknown): value is WeakSet<WeakKey>;
export function isAnyArrayBuffer(value: unknown): value is ArrayBufferLike;
export function isBoxedPrimitive(value: unknown): boolean;
