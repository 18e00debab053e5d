// Programs replace globals, fake clocks, extend prototypes and wrap objects in proxies. The API must not notice.

const assert = require('node:assert/strict');
const { builtinModules } = require('node:module');
const path = require('node:path');
const { suite, test } = require('node:test');
const { promisify } = require('node:util');
const execFile = promisify(require('node:child_process').execFile);

const SWEEP = path.join(__dirname, '../../fixtures/changed-environment.js');
const sweep = async (change) => (await execFile(process.execPath, [SWEEP, change], { timeout: 60_000 })).stdout;

suite('the API gives the same results', { concurrency: 2 }, async () => {
  const expected = await sweep('none');
  assert.doesNotMatch(expected, /failed/);
  for (const change of ['replaced globals', 'faked timers', 'extended prototypes', 'wrapped methods', 'proxies'])
    test(`with ${change}`, async () => assert.equal(await sweep(change), expected));
});

test('a class of a built-in module is a plain property, unless it is a getter in Node too', () => {
  const getters = builtinModules
    .filter((name) => !['sys', 'punycode', 'constants'].includes(name))
    .flatMap((name) =>
      Object.entries(Object.getOwnPropertyDescriptors(require(name)))
        .filter(([key, { get }]) => get && /^[A-Z][a-z]/.test(key))
        .map(([key]) => `${name}.${key}`),
    );
  const inNode = /^fs\.(File)?(Read|Write|Utf8)Stream$|^http\.(WebSocket|CloseEvent|MessageEvent)$/;
  assert.deepEqual(
    getters.filter((name) => !inNode.test(name)),
    [],
  );
});

test('a lazily loaded class can be stubbed before it is read', (t) => {
  const crypto = require('node:crypto');
  t.mock.method(crypto, 'X509Certificate', function Fake() {
    this.isFake = true;
  });
  assert.equal(new crypto.X509Certificate().isFake, true);
  t.mock.reset();
  assert.throws(() => new crypto.X509Certificate(), { code: 'ERR_INVALID_ARG_TYPE' });
});
