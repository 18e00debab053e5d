import { guardCalls } from '../../core/classes/callable';
import { ERR_CONSTRUCT_CALL_INVALID } from '../../core/messaging/errors';
import { MessagePort as Port } from '../../core/messaging/port';

export { BroadcastChannel } from '../../core/messaging/broadcast';
export { MessageEvent } from '../../core/messaging/event';
export { MessageChannel } from '../../core/messaging/port';

export const MessagePort = guardCalls(Port, ERR_CONSTRUCT_CALL_INVALID);
