import { missing } from '../../core/errors/missing';

export default missing('trace_events', 'createTracing', 'getEnabledCategories');
