// dd-trace on a CommonJS app: spans reach an agent.
// needs: postgres
// needs: redis
import { traceWithDatadog } from './support/datadog.mjs';

await traceWithDatadog({});
console.log('ok dd-trace-cjs');
