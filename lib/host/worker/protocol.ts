// What a worker and its parent tell each other, apart from the program's own messages.

import type { Parcel } from '../../native/clone';
import type { Limits } from '../../native/worker';
import type { Thrown } from './thrown';

export type Entry = { kind: 'path' | 'url' | 'code'; text: string };

export interface Greeting {
  id: number;
  name: string;
  entry: Entry;
  /** Whether it has the globals of a web worker. */
  isWebStyle: boolean;
  limits: Limits;
  hasStdin: boolean;
  trackDescriptors: boolean;
  workerData: unknown;
  environmentData: Map<unknown, unknown>;
  ends: { parent: Parcel; control: Parcel; direct: Parcel };
}

export type StreamNumber = 0 | 1 | 2;

export type Notice =
  | { kind: 'online' }
  | { kind: 'error'; thrown: Thrown }
  /** Null ends the stream. */
  | { kind: 'data'; stream: StreamNumber; chunk: string | Uint8Array | null }
  /** The reader is ready for more. */
  | { kind: 'drain'; stream: StreamNumber };
