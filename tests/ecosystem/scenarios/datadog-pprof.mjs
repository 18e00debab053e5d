// @datadog/pprof (NAN) takes a wall profile.
import assert from 'node:assert/strict';
import pprof from '@datadog/pprof';

pprof.time.start({});
for (const end = Date.now() + 300; Date.now() < end; );
assert.ok(pprof.time.stop().sample.length);
console.log('ok datadog-pprof');
