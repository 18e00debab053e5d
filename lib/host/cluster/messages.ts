// What the primary and a worker say to each other. An `id` is the worker's number for one of its sockets.

import type { BindRequest } from '../../io/net/bind';

export interface ListeningAddress {
  /** 4 or 6 for TCP, and -1 for a Unix socket or a descriptor. */
  addressType: number | 'udp4' | 'udp6';
  address: string | null;
  port: number | null;
  fd: number | undefined;
}

export type ToPrimary =
  | { act: 'online' }
  | { act: 'leaving' }
  | { act: 'drained' }
  | { act: 'open'; id: number; request: BindRequest }
  | { act: 'listening'; address: ListeningAddress }
  | { act: 'close'; id: number }
  | { act: 'answer'; id: number; taken: boolean };

export type ToWorker =
  | { act: 'disconnect' }
  /** From a supervised primary. `hasHandlers` is whether it has any for SIGTERM. If not, 'finish' follows. */
  | { act: 'drain'; limit: number; hasSuccessor: boolean; hasHandlers: boolean }
  | { act: 'finish' }
  /** Carries the socket, unless `status` is an errno. If `isDealt`, only the primary accepts from it. */
  | { act: 'opened'; id: number; status: number; isDealt: boolean; secret?: number[] }
  /** Carries a connection, and gets an answer. */
  | { act: 'newconn'; id: number };

/** A descriptor as the channel sends and delivers it. */
export interface Carried {
  readonly fd: number;
  close(): void;
}

/** A ChildProcess, or `process` in a worker. */
export interface Peer {
  connected: boolean;
  send(...args: unknown[]): boolean;
  disconnect(): void;
  on(name: string, listener: (...args: never[]) => void): unknown;
}

const COMMAND = 'NODE_CLUSTER';

/** A peer that has gone is no error: its 'disconnect' event settles whatever was under way. */
export function post(peer: Peer, message: ToPrimary | ToWorker, carried?: Carried): void {
  if (peer.connected) peer.send({ cmd: COMMAND, ...message }, carried, { swallowErrors: true });
}

export function onPost<Message>(peer: Peer, listener: (message: Message, carried?: Carried) => void): void {
  peer.on('internalMessage', (message: Message & { cmd: string }, carried?: Carried) => {
    if (message.cmd === COMMAND) listener(message, carried);
  });
}
