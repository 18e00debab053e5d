// dd-trace (datadog-core/src/storage.js) tells which AsyncLocalStorage it has by whether run() calls this.enterWith().
// If not, it overrides enterWith, getStore and run in a subclass, and relies on channels going through those.
const { AsyncLocalStorage } = require('node:async_hooks');
let active = false;
const probe = new AsyncLocalStorage();
probe.enterWith = () => {
  active = true;
};
probe.run(1, () => {});
console.log('run() calls enterWith():', active);
