const assert = require('node:assert/strict');
const { createHook, executionAsyncResource } = require('node:async_hooks');
const crypto = require('node:crypto');
const dns = require('node:dns');
const fs = require('node:fs');
const { test } = require('node:test');
const zlib = require('node:zlib');
const { runScript } = require('../../support/script.js');

test('a request runs its callback in the resource that hooks were shown', async (t) => {
  const hook = createHook({ init: (_id, type, _trigger, resource) => Object.assign(resource, { type }) }).enable();
  t.after(() => hook.disable());
  const requests = {
    FSREQCALLBACK: (done) => fs.stat(__filename, done),
    GETADDRINFOREQWRAP: (done) => dns.lookup('localhost', done),
    PBKDF2REQUEST: (done) => crypto.pbkdf2('a', 'b', 1, 8, 'sha256', done),
    ZLIB: (done) => zlib.gzip(Buffer.alloc(1 << 16), done),
  };
  for (const [type, start] of Object.entries(requests))
    assert.equal(await new Promise((resolve) => start(() => resolve(executionAsyncResource().type))), type);
});

test("with a hook, an 'uncaughtException' listener is in the scope that threw", () => {
  const { stdout } = runScript(() => {
    async_hooks.createHook({ init() {} }).enable();
    process.on('uncaughtException', (id) => console.log(id === async_hooks.executionAsyncId()));
    setImmediate(() => {
      throw async_hooks.executionAsyncId();
    });
  });
  assert.equal(stdout, 'true\n');
});

test('requests are active resources until they finish', () => {
  const { stdout } = runScript(() => {
    const requests = [fs.promises.stat('/'), fs.promises.stat('/'), dns.promises.lookup('localhost')];
    const during = process.getActiveResourcesInfo();
    Promise.all(requests).then(() => console.log(JSON.stringify([during, process.getActiveResourcesInfo()])));
  });
  assert.deepEqual(JSON.parse(stdout), [['FSReqCallback', 'FSReqCallback', 'GetAddrInfoReqWrap'], []]);
});

for (const [kind, install] of Object.entries({
  listener: "process.on('uncaughtException', handle)",
  'capture callback': 'process.setUncaughtExceptionCaptureCallback(handle)',
  'replaced _fatalException': 'process._fatalException = handle',
})) {
  test(`a ${kind} runs in the scope that threw`, () => {
    const { stdout } = runScript(`
      const { createHook, executionAsyncId } = async_hooks;
      createHook({ init() {} }).enable();
      const handle = (id) => (console.log(id === executionAsyncId()), true);
      ${install};
      const fail = () => { throw executionAsyncId(); };
      setImmediate(fail);
      process.nextTick(fail);
      fs.stat('.', fail);
    `);
    assert.equal(stdout, 'true\ntrue\ntrue\n');
  });
}
