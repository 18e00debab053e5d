// dd-trace on an ES module app: spans reach an agent.
// needs: postgres
// needs: redis
import { traceWithDatadog } from './support/datadog.mjs';

await traceWithDatadog({ args: ['--import', 'dd-trace/initialize.mjs', 'app.mjs'] });
console.log('ok dd-trace-esm');
