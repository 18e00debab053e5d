// An open end of a channel. Message ports, broadcast channels and workers' own traffic are built on it.

import type { Parcel, Transfers } from '../../native/clone';
import * as native from '../../native/port';
import { close, type ResourceId, setReferenced } from '../../native/resource';
import './clone';

export const NOTHING = Symbol('nothing');

export interface Receiver {
  /** A message is waiting. This must take() it. */
  onReadable(): void;
  onClose?(): void;
}

export class Endpoint {
  /** 0 once it has closed. */
  id: ResourceId;
  /** Set as soon as closing is asked for. */
  isClosing = false;
  isReferenced = false;

  constructor(
    end: Parcel,
    readonly receiver: Receiver,
  ) {
    this.id = native.open(end, (ended) => (ended ? this.finish() : receiver.onReadable()));
  }

  /** One that passes each message to `listener` from now on. */
  static listening<T>(end: Parcel, listener: (message: T) => void, onClose?: () => void): Endpoint {
    const endpoint: Endpoint = new Endpoint(end, { onReadable: () => listener(endpoint.take() as T), onClose });
    endpoint.setReceiving(true);
    return endpoint;
  }

  post(value: unknown, transfers?: Transfers): void {
    native.post(this.isClosing ? 0 : this.id, value, transfers);
  }

  /** The next message or NOTHING, made in the context of `beside`. */
  take(beside?: object): unknown {
    return this.id === 0 ? NOTHING : native.take(this.id, NOTHING, beside);
  }

  setReceiving(receiving: boolean): void {
    if (this.id !== 0) native.setReceiving(this.id, receiving);
  }

  setReferenced(referenced: boolean): void {
    if (this.id === 0) return;
    this.isReferenced = referenced;
    setReferenced(this.id, referenced);
  }

  close(): void {
    if (this.isClosing) return;
    this.isClosing = true;
    native.closeSoon(this.id);
  }

  /** Closes this, and returns the end for someone else to open. */
  giveUp(): Parcel {
    this.isClosing = true;
    return native.giveUp(this.id);
  }

  /** Closes at once. */
  finish(): void {
    if (this.id === 0) return;
    close(this.id);
    this.id = 0;
    this.isClosing = true;
    this.isReferenced = false;
    this.receiver.onClose?.();
  }
}
