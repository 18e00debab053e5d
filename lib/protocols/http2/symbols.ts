export const sensitiveHeaders = Symbol('sensitiveHeaders');
/** `session[kConnection]`, and `socket[kConnection]` while it is bound to one. */
export const kConnection = Symbol('connection');
/** `stream[kExchange]` */
export const kExchange = Symbol('exchange');
export const kInspect = Symbol.for('nodejs.util.inspect.custom');
