// What a protocol's server offers to whoever shuts the process down gracefully.

/** `server[kConnections]`: an HTTP/1 server's open connections. */
export const kConnections = Symbol('connections');
/** `server[kSessions]`: an HTTP/2 server's open sessions. */
export const kSessions = Symbol('sessions');

/** A connection that carries one request after another, and can be ended between two of them. */
export interface DrainableConnection {
  /** No request is arriving or being answered. */
  readonly isIdle: boolean;
  readonly requestCount: number;
  /** Makes the next response tell the client to close. */
  askToClose(): void;
  destroy(): void;
}

export interface DrainableSession {
  /** Lets its streams finish, and takes no more. */
  close(): void;
}
