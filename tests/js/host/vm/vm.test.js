const assert = require('node:assert/strict');
const { test } = require('node:test');
const vm = require('node:vm');
const { runScript } = require('../../support/script');

test('a sandbox holds the globals of its context', () => {
  const sandbox = vm.createContext({ a: 1, gone: 1 });
  vm.runInContext('var b = a + 1; delete b; delete gone; this[0] = typeof process; function f() {}', sandbox);
  assert.deepEqual({ ...sandbox, f: typeof sandbox.f }, { 0: 'undefined', a: 1, b: 2, f: 'function' });
  assert.throws(() => vm.runInContext('"use strict"; unknown = 1', sandbox), { name: 'ReferenceError' });
  assert.throws(() => vm.runInNewContext('eval("1")', {}, { contextCodeGeneration: { strings: false } }), {
    name: 'EvalError',
  });
});

test('a timeout stops loops, nested runs and a context with its own microtasks', () => {
  const timedOut = { code: 'ERR_SCRIPT_EXECUTION_TIMEOUT', message: /after 20ms/ };
  const inner = () => vm.runInThisContext('for (;;);', { timeout: 60_000 });
  assert.throws(() => vm.runInNewContext('inner()', { inner }, { timeout: 20 }), timedOut);
  const options = { timeout: 20, microtaskMode: 'afterEvaluate' };
  assert.throws(() => vm.runInNewContext('Promise.resolve().then(() => { for (;;); })', {}, options), timedOut);
});

test('SIGINT interrupts a script that asks for it', () => {
  const { stdout } = runScript(() => {
    try {
      vm.runInThisContext('process.kill(process.pid, "SIGINT"); for (;;);', { breakOnSigint: true });
    } catch (error) {
      console.log(error.code);
    }
  });
  assert.equal(stdout, 'ERR_SCRIPT_EXECUTION_INTERRUPTED\n');
});

test('errors show their source, and bad input is refused', () => {
  assert.throws(() => new vm.Script('a b', 'x.js'), { stack: /^x\.js:1\na b\n {2}\^\n\nSyntaxError/ });
  assert.throws(() => vm.compileFunction('', ['not a name']), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.equal(new vm.Script('6 * 7', { cachedData: Buffer.alloc(64) }).cachedDataRejected, true);
  const cachedData = new vm.Script('6 * 8').createCachedData();
  assert.equal(new vm.Script('6 * 8', { cachedData }).runInThisContext(), 48);
});

test('modules link, evaluate and import', async () => {
  const context = vm.createContext();
  const seven = new vm.SyntheticModule(['default'], () => seven.setExport('default', 7), { context });
  const main = new vm.SourceTextModule(
    'import a from "a"; export const sum = a + (await import("b")).default + import.meta.extra;',
    {
      context,
      importModuleDynamically: () => seven,
      initializeImportMeta: (meta) => Object.assign(meta, { extra: 1 }),
    },
  );
  await assert.rejects(main.evaluate(), { code: 'ERR_VM_MODULE_STATUS' });
  await main.link(() => seven);
  await main.evaluate();
  assert.equal(main.namespace.sum, 15);
  const options = { importModuleDynamically: () => seven };
  assert.equal(vm.runInContext('import("b") instanceof Promise', context, options), true);
  await assert.rejects(vm.runInThisContext('import("node:fs")'), { code: 'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING' });
});

test('a timeout ends a script that spends its time rejecting promises', () => {
  const { stdout } = runScript(() => {
    for (let round = 0; round < 5; round++) {
      try {
        require('node:vm').runInThisContext('for (;;) Promise.reject(1).catch(() => {})', { timeout: 5 });
      } catch (error) {
        console.log(error.code);
      }
    }
  });
  assert.equal(stdout, 'ERR_SCRIPT_EXECUTION_TIMEOUT\n'.repeat(5));
});

test('queueMicrotask() uses the main queue, whichever context made the callback', async () => {
  const order = [];
  const context = vm.createContext({ queueMicrotask, order }, { microtaskMode: 'afterEvaluate' });
  vm.runInContext('queueMicrotask(() => order.push("queued inside"))', context);
  order.push('evaluated');
  queueMicrotask(vm.runInContext('() => order.push("queued outside")', context));
  await null;
  assert.deepEqual(order, ['evaluated', 'queued inside', 'queued outside']);
});

test('stdout goes on writing after a timeout has stopped a script inside one of its writes', () => {
  const { stdout } = runScript(() => {
    const { _write } = process.stdout;
    process.stdout._write = () => {
      for (;;);
    };
    try {
      vm.runInThisContext('console.log("cut")', { timeout: 1000 });
    } catch (error) {
      process.stdout._write = _write;
      // An exit would deliver what waits, so the callback is what shows that the write was done.
      process.stdout.write(error.code, () => process.stdout.write(' and on'));
    }
  });
  assert.equal(stdout, 'ERR_SCRIPT_EXECUTION_TIMEOUT and on');
});
