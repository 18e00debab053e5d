const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const { test } = require('node:test');

const readProc = (name) => fs.readFileSync(`/proc/${name}`, 'utf8').trim();

test('facts agree with the kernel', () => {
  assert.equal(`${os.hostname}`, readProc('sys/kernel/hostname'));
  assert.equal(os.release(), readProc('sys/kernel/osrelease'));
  assert.equal(os.totalmem(), /MemTotal: +(\d+)/.exec(readProc('meminfo'))[1] * 1024);
  assert.equal(os.cpus().length, readProc('stat').match(/^cpu\d/gm).length);
  assert.equal(os.networkInterfaces().lo[0].cidr, '127.0.0.1/8');
});

test('a failed call is a SystemError', () => {
  assert.throws(() => os.getPriority(-1), { name: 'SystemError', code: 'ERR_SYSTEM_ERROR', errno: -3 });
});

test('constants', () => {
  const { ENOENT, SIGTERM, O_RDWR } = require('node:constants');
  assert.deepEqual([ENOENT, SIGTERM, O_RDWR, os.constants.priority.PRIORITY_LOW], [2, 15, 2, 19]);
});
