import { ERR_NOT_IMPLEMENTED } from '../internal/errors/common';
import { markAsUncloneable } from '../internal/messaging/clone';
import { thread } from '../internal/process/thread';

class Worker {
  constructor() {
    throw ERR_NOT_IMPLEMENTED('Worker');
  }
}

export default {
  markAsUncloneable,
  isMainThread: thread.isMain,
  threadId: thread.id,
  parentPort: null,
  workerData: null,
  Worker,
};
