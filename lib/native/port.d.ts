// Generated from src/bindings/threads/port.cc by `make declarations`. Do not edit.

import type { Parcel, Transfers } from './clone';
import type { ResourceId } from './resource';

/** The two ends of a new channel. */
export function newPair(): [Parcel, Parcel];
/** A new end of the process's channel with this name. */
export function join(name: string): Parcel;
/** `listener` should take() one message, or, if `ended`, close the resource. The port starts unreferenced. */
export function open(end: Parcel, listener: (ended: boolean) => void): ResourceId;
/** The port closes soon, and its end, with the messages that wait there, can be opened elsewhere. */
export function giveUp(port: ResourceId): Parcel;
/** If there is no such port, the message is made and dropped. */
export function post(port: ResourceId, value: unknown, transfers?: Transfers): void;
/** Returns whether the channel has a member. */
export function postTo(name: string, value: unknown, transfers?: Transfers): boolean;
/** The value is made in the context that `beside` belongs to. */
export function take(port: ResourceId, ifNone: unknown, beside?: object): unknown;
export function areEntangled(first: ResourceId, second: ResourceId): boolean;
export function setReceiving(port: ResourceId, receiving: boolean): void;
export function closeSoon(port: ResourceId): void;
export function packDescriptor(fd: number): Parcel;
export function unpackDescriptor(parcel: Parcel): number;
