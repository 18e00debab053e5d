import type { EventEmitter } from '../events/emitter';

/** `process`, typed for any event. Packages replace its `emit`, so look that up at each use. */
export const processEvents = process as unknown as InstanceType<typeof EventEmitter>;
