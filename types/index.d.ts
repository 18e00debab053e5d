// What gyre adds to Node's API. With the npm package, list "gyre" under "types" in tsconfig.json. Otherwise
// list this folder there, or name this file in a `/// <reference path>` comment.

/// <reference types="node" />
/// <reference path="./worker.d.ts" />

declare module 'node:http' {
  interface ServerOptions {
    /** Milliseconds for which a client may take none of a response. 0 is no limit. The default is 300,000. */
    sendTimeout?: number | undefined;
  }
}

declare module 'node:http2' {
  interface SessionOptions {
    /** For a server: milliseconds for which a client may take none of a response, or leave a ping unanswered. */
    sendTimeout?: number | undefined;
  }
}

declare namespace NodeJS {
  interface Process {
    /**
     * With `--metrics`, every loop emits this at each scrape. `publish` takes Prometheus text, or a promise of it.
     * `sum` adds counters and histograms up over the loops, where they would otherwise get a `loop` label.
     */
    on(
      eventName: 'gyre:metrics',
      listener: (publish: (text: string | PromiseLike<string>, options?: { sum?: boolean }) => void) => void,
    ): this;
  }
}

declare module 'node:net' {
  interface Server {
    /** The listening descriptor, or null while the server is not listening. The server still owns it. */
    readonly fd: number | null;

    /** Serves on a bound socket, such as one from an 'fd' event. The server closes it when it closes. */
    listenFD(fd: number, listeningListener?: () => void): this;
  }

  interface Socket {
    /**
     * Sends a copy of `fd` along with `data`, which must not be empty. Unix sockets only.
     * The caller still owns `fd`, and may close it as soon as this returns.
     */
    write(
      data: string | Uint8Array,
      encoding: BufferEncoding | undefined,
      fd: number,
      callback?: (error?: Error | null) => void,
    ): boolean;
  }

  interface SocketEventMap {
    /**
     * A descriptor has come over a Unix socket, and the data sent with it has just been read.
     * The listener owns the descriptor. With no listener, it is closed.
     */
    fd: [fd: number];
  }
}
