// Generated from src/build/declare by `make declarations`. Do not edit.

export type Bytes = ArrayBufferView | ArrayBufferLike;
export type AnyFunction = (...args: never[]) => unknown;
export type Done<T> = (error: Error | null, result: T) => void;
/** The thread pool's form of a function: it takes a callback or returns a promise. */
export interface Pooled<Args extends unknown[], Result> {
  (...args: [...Args, Done<Result>]): void;
  (...args: Args): Promise<Result>;
}
/** The type that a label gives, which must be within the one that the C++ gives. */
export type Narrowed<Native, Labelled extends Native> = Labelled;
