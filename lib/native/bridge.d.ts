// Generated from src/bindings/net/bridge.cc by `make declarations`. Do not edit.

import type { Bytes } from './common';
import type { ResourceId } from './resource';

/** Calls on a link whose stream has closed do nothing. */
export type Link = { readonly brand: unique symbol };
/** Makes a stream for native/stream. `onDemand` runs when take() has something new. */
export function open(onDemand: () => void): [id: ResourceId, link: Link];
/** No more output comes until sent(). `end` is true once. */
export function take(link: Link): [output: ArrayBuffer, end: boolean, reading: boolean];
/** The status is 0 or a negative errno. */
export function sent(link: Link, status: number): void;
export function receive(link: Link, bytes: Bytes): void;
export function receiveEnd(link: Link): void;
