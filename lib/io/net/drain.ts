// What a protocol's server offers to whoever shuts the process down gracefully.

/** `server[kConnections]`: an HTTP/1 server's open connections. */
export const kConnections = Symbol('connections');
/** `server[kSessions]`: an HTTP/2 server's open sessions. */
export const kSessions = Symbol('sessions');
/** `session[kDrainable]`: its DrainableSession. */
export const kDrainable = Symbol('drainable');

/** A connection that carries one request after another, and can be ended between two of them. */
export interface DrainableConnection {
  /** No request is arriving or being answered. */
  readonly isIdle: boolean;
  /** Its request has been answered, and nothing will read the rest of the body. */
  readonly isAbandoned: boolean;
  /** What has arrived, and waits in the kernel. */
  readonly unreadBytes: number;
  readonly requestCount: number;
  /** Makes a response tell the client to close: the one to the last request that has arrived, or the next. */
  askToClose(): void;
  destroy(): void;
}

export interface DrainableSession {
  readonly unreadBytes: number;
  /** Tells the client to start no more streams, and closes once those that were on their way have arrived. */
  shutDown(): void;
  /** Lets its streams finish, and takes no more. */
  close(): void;
}
