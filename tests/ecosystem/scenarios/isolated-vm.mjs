// isolated-vm (V8 C++ interface), which Directus imports at start.
import assert from 'node:assert/strict';
import ivm from 'isolated-vm';

const isolate = new ivm.Isolate({ memoryLimit: 16 });
assert.equal(isolate.createContextSync().evalSync('6 * 7'), 42);
isolate.dispose();
console.log('ok isolated-vm');
