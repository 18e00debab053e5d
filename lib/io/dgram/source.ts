import type { BindRequest } from '../net/bind';

/** `giveBack` comes with a socket that was borrowed, and is to be called when it has been closed. */
export type SocketObtained = (fdOrErrno: number, giveBack?: () => void) => void;

export const datagramSource = {
  /** Set in a cluster worker, whose sockets come from the primary unless they are exclusive. It answers later. */
  borrow: undefined as ((owner: object, request: BindRequest, done: SocketObtained) => void) | undefined,
};
