// One request and its response, between fetch and whatever carries them.

import type { OwnBytes } from '../body/bytes';
import type { HeaderList } from '../header-list';

/** Hears nothing after onEnd(), onError() or an abort. Each call comes in the async context of the request. */
export interface Receiver {
  /** `isWhole` if all of the body is known to follow at once. */
  onHead(status: number, statusText: string, headers: HeaderList, isWhole?: boolean): void;
  /** Returns whether there is room for more. `isLast` may be false for the last chunk. */
  onData(chunk: OwnBytes, isLast: boolean): boolean;
  /** Not `isFramed` if only the close of the connection marked the end. */
  onEnd(isFramed: boolean): void;
  onError(error: unknown): void;
}

export interface Transfer {
  start(): void;
  resume(): void;
  /** Does nothing once the transfer is over. */
  abort(reason: unknown): void;
}

/** In milliseconds. */
export const enum Limit {
  Connect = 10_000,
  /** For the head of a response, and then between the chunks of its body. */
  Silence = 300_000,
  /** How long a connection is kept, if its server does not say. */
  Idle = 4_000,
  LongestIdle = 600_000,
  /** How much sooner than its server a connection is given up. */
  IdleMargin = 2_000,
}
