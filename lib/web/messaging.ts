import { guardCalls } from '../internal/callable';
import { ERR_CONSTRUCT_CALL_INVALID } from '../internal/messaging/errors';
import { MessagePort as Port } from '../internal/messaging/port';

export { BroadcastChannel } from '../internal/messaging/broadcast';
export { MessageEvent } from '../internal/messaging/event';
export { MessageChannel } from '../internal/messaging/port';

export const MessagePort = guardCalls(Port, ERR_CONSTRUCT_CALL_INVALID);
