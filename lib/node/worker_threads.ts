import { ERR_NOT_IMPLEMENTED } from '../internal/errors/common';
import { thread } from '../internal/process/thread';

class Worker {
  constructor() {
    throw ERR_NOT_IMPLEMENTED('Worker');
  }
}

const uncloneable = new WeakSet<object>();

export default {
  markAsUncloneable: (object: object) => void uncloneable.add(object),
  isMainThread: thread.isMain,
  threadId: thread.id,
  parentPort: null,
  workerData: null,
  Worker,
};
