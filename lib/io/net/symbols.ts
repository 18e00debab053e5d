// What net shares with the modules that build on it.

/** `server[kAccept](id)`: a connection has been admitted and counted. By default it emits 'connection'. */
export const kAccept = Symbol('accept');
/** `server[kAdopt](id)`: makes the Socket for an accepted stream, at any later time. */
export const kAdopt = Symbol('adopt');
/** `server[kRelease]()`: uncounts a connection. A Socket does this when it is destroyed. */
export const kRelease = Symbol('release');
/** `server[kAdmit](id)`: checks and counts a new stream, and passes it to kAccept or drops it. */
export const kAdmit = Symbol('admit');
/** `socket[kTouch]()`: restarts the idle timeout. */
export const kTouch = Symbol('touch');
/** `socket[kStopReading]()`: leaves what arrives in the kernel until the stream asks for more. */
export const kStopReading = Symbol('stopReading');
/** A TLS client's method `(options)`: why its peer will not do for another request, if there is a reason. */
export const kRefuseReuse = Symbol('refuseReuse');
/** True of a socket that waits in a pool for its next use. The peer's end then closes it at once. */
export const kIsPooled = Symbol('isPooled');
/** True of a server that puts TLS on its connections. */
export const kIsSecure = Symbol('isSecure');
