import { ERR_NOT_IMPLEMENTED } from '../internal/errors/common';
import { EventEmitter } from '../internal/events/emitter';

function missing(name: string): () => never {
  return () => {
    throw ERR_NOT_IMPLEMENTED(`cluster.${name}()`);
  };
}

export default Object.assign(new EventEmitter(), {
  isPrimary: true,
  isMaster: true,
  isWorker: false,
  fork: missing('fork'),
  disconnect: missing('disconnect'),
  setupPrimary: missing('setupPrimary'),
  setupMaster: missing('setupMaster'),
});
