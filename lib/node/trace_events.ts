import { missing } from '../internal/missing';

export default missing('trace_events', 'createTracing', 'getEnabledCategories');
