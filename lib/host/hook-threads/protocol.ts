// module.register() gives each module of asynchronous hooks a thread, and loaders block while they ask it.
// That thread asks the one before it in turn, both for `next` and for its own imports.

import type { Parcel } from '../../native/clone';
import type { Thrown } from '../worker/thrown';

export interface Start {
  /** Where its requests arrive. */
  end: Parcel;
  /** The address of the thread before it. */
  previous: string | undefined;
}

export type Question =
  | { step: 'register'; input: string; context: { parentURL: string; data: unknown } }
  | { step: 'resolve' | 'load'; input: string; context: object };

export type Request = Question & {
  replyTo: string;
  /** Set to 1 once a reply has been posted. It is dear to send, so only a thread's first request has it. */
  done?: Int32Array;
};

export type Reply = { value: unknown } | { thrown: Thrown } | { exitCode: number } | { neverSettles: true };

/** The value of the reply to 'register'. */
export interface Registered {
  needsGlobalPreload: boolean;
}
