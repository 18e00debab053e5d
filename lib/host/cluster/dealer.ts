// Round-robin scheduling: the primary accepts, and offers each connection to the worker that has waited longest.
// It keeps its own copy until the worker has answered, so one that is refused or unanswered goes to another.

import { setTimeout } from '../../core/loop/timers';
import { StreamHandle } from '../../io/net/stream-handle';
import { close, type ResourceId } from '../../native/resource';
import { listen, setAccepting } from '../../native/socket';
import { type Peer, post } from './messages';

/** Past this many, connections wait in the kernel's queue, where they cost no descriptor. */
const MOST_WAITING = 64;
/** How long a worker that refused a connection is passed over. */
const REST_MS = 10;

/** One server or datagram socket of one worker. */
export class SocketUser {
  /** Set while the worker has a connection on offer. */
  onAnswer: ((taken: boolean) => void) | undefined;

  constructor(
    readonly peer: Peer,
    readonly id: number,
  ) {}

  settle(taken: boolean): void {
    const { onAnswer } = this;
    this.onAnswer = undefined;
    onAnswer?.(taken);
  }
}

export class Dealer {
  /** A negative errno if the socket cannot listen. */
  readonly listener: ResourceId;
  readonly #users = new Set<SocketUser>();
  /** In the order in which they became free. */
  readonly #free = new Set<SocketUser>();
  readonly #waiting: StreamHandle[] = [];
  #isAccepting = true;
  #isAllowed = true;
  #isClosed = false;

  /** Takes over `fd`, and removes `file` when closed. */
  constructor(fd: number, backlog: number, file: string | undefined) {
    this.listener = listen(fd, backlog, file, (stream) => {
      // The listener tries again by itself after a failure.
      if (stream >= 0) this.admit(stream);
    });
  }

  /** Some connection is not yet a worker's. */
  get isBusy(): boolean {
    return this.#waiting.length > 0 || this.#users.values().some((user) => user.onAnswer !== undefined);
  }

  admit(stream: ResourceId): void {
    this.#waiting.push(new StreamHandle(stream));
    this.#deal();
  }

  /** Under a supervisor, whether this loop may accept. */
  setAllowed(isAllowed: boolean): void {
    this.#isAllowed = isAllowed;
    this.#deal();
  }

  add(user: SocketUser): void {
    this.#users.add(user);
    this.#onFree(user);
  }

  remove(user: SocketUser): void {
    this.#users.delete(user);
    this.#free.delete(user);
  }

  close(): void {
    this.#isClosed = true;
    close(this.listener);
    for (const connection of this.#waiting.splice(0)) connection.close();
  }

  #onFree(user: SocketUser): void {
    if (!this.#users.has(user)) return;
    this.#free.add(user);
    this.#deal();
  }

  #deal(): void {
    for (const user of this.#free) {
      const connection = this.#waiting.shift();
      if (!connection) break;
      this.#free.delete(user);
      this.#offer(user, connection);
    }
    const hasRoom = this.#isAllowed && this.#waiting.length < MOST_WAITING;
    if (hasRoom === this.#isAccepting) return;
    this.#isAccepting = hasRoom;
    setAccepting(this.listener, hasRoom);
  }

  #offer(user: SocketUser, connection: StreamHandle): void {
    user.onAnswer = (taken) => {
      if (taken || this.#isClosed) {
        connection.close();
        this.#onFree(user);
      } else {
        this.#waiting.unshift(connection);
        setTimeout(() => this.#onFree(user), REST_MS).unref();
        this.#deal();
      }
    };
    try {
      post(user.peer, { act: 'newconn', id: user.id }, connection);
    } catch {
      // Sending takes a spare descriptor. With none, dropping this connection lets the others through.
      user.settle(true);
    }
  }
}
