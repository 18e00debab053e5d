import { captureRejectionSymbol, EventEmitter, errorMonitor } from '../internal/events/emitter';

export default Object.assign(EventEmitter, { EventEmitter, captureRejectionSymbol, errorMonitor, usingDomains: false });
