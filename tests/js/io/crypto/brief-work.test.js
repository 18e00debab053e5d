// Small inputs are worked on at once, and large ones on the thread pool. No script should be able to tell.

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { spawnSync } = require('node:child_process');
const { createCipheriv, createHash, createHmac, hkdf, hkdfSync, randomBytes } = require('node:crypto');
const { once } = require('node:events');
const net = require('node:net');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');

const { subtle } = crypto;
const SECRET = Buffer.alloc(32, 7);
const SIZES = [0, 1, 64, 65, 16_000, 16_384, 16_385, 300_000];
const digest = (data = SECRET) => subtle.digest('SHA-256', data);

for (const size of SIZES) {
  test(`${size} bytes give the results of node:crypto, though the script then changes them`, async () => {
    const original = randomBytes(size);
    async function on(call) {
      const data = new Uint8Array(original);
      const pending = call(data);
      data.fill(1);
      return Buffer.from(await pending);
    }
    assert.deepEqual(await on(digest), createHash('sha256').update(original).digest());

    for (const hash of ['SHA-256', 'SHA-512', 'SHA-256']) {
      const secret = randomBytes(40);
      const key = await subtle.importKey('raw', secret, { name: 'HMAC', hash }, false, ['sign', 'verify']);
      const signature = createHmac(hash, secret).update(original).digest();
      assert.deepEqual(await on((data) => subtle.sign('HMAC', key, data)), signature);
      assert.equal(await subtle.verify('HMAC', key, signature, original), true);
      for (const wrong of [signature.subarray(0, -1), Buffer.alloc(0), signature.map((byte, i) => byte ^ (i === 9))])
        assert.equal(await subtle.verify('HMAC', key, wrong, original), false);
    }

    const gcm = { name: 'AES-GCM', iv: randomBytes(12) };
    const key = await subtle.importKey('raw', SECRET, gcm, false, ['encrypt', 'decrypt']);
    const cipher = createCipheriv('aes-256-gcm', SECRET, gcm.iv);
    const sealed = Buffer.concat([cipher.update(original), cipher.final(), cipher.getAuthTag()]);
    assert.deepEqual(await on((data) => subtle.encrypt(gcm, key, data)), sealed);
    assert.deepEqual(Buffer.from(await subtle.decrypt(gcm, key, sealed)), original);
    sealed[0] ^= 1;
    await assert.rejects(subtle.decrypt(gcm, key, sealed), { name: 'OperationError' });
  });
}

test('a result comes after the ticks, microtasks and immediates of the event that asked for it', async () => {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const client = net.connect(server.address().port, '127.0.0.1');
  const [[socket]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  client.end('x');
  await once(socket, 'data');
  const order = [];
  const pending = digest().then(() => order.push('digest'));
  setImmediate(() => order.push('immediate'));
  for (let i = 0; i < 100; i++) await null;
  await new Promise(process.nextTick);
  order.push('microtasks');
  await pending;
  assert.deepEqual(order, ['microtasks', 'immediate', 'digest']);
  server.close();
});

test('it does so too if a message from a thread arrives in the same turn', async (t) => {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const client = net.connect(server.address().port, '127.0.0.1');
  const [[socket]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  const { port1, port2 } = new MessageChannel();
  t.after(() => [server.close(), client.destroy(), port1.close()]);
  port1.on('message', () => {});
  client.write('x');
  port2.postMessage(0);
  await once(socket, 'data');
  const order = [];
  const immediate = new Promise(setImmediate).then(() => order.push('immediate'));
  await Promise.all([immediate, digest().then(() => order.push('digest'))]);
  assert.deepEqual(order, ['immediate', 'digest']);
});

test('a loop of awaits lets timers and I/O in', async () => {
  let waiting = 2;
  setTimeout(() => waiting--, 2);
  require('node:fs').stat(__filename, () => waiting--);
  while (waiting > 0) await digest();
  assert.equal(waiting, 0);
});

test('more jobs than one turn admits all finish', async () => {
  const inputs = Array.from({ length: 100 }, (_, i) => Buffer.alloc(10_000, i));
  const results = await Promise.all(inputs.map((input) => digest(input)));
  assert.deepEqual(
    results.map((result) => Buffer.from(result)),
    inputs.map((input) => createHash('sha256').update(input).digest()),
  );
});

test('a callback runs later, in the context of its call', async () => {
  const storage = new AsyncLocalStorage();
  const { promise, resolve } = Promise.withResolvers();
  let hasReturned = false;
  storage.run('call', () =>
    hkdf('sha256', SECRET, 'salt', 'info', 32, (...results) => resolve([hasReturned, storage.getStore(), ...results])),
  );
  hasReturned = true;
  assert.deepEqual(await promise, [true, 'call', null, hkdfSync('sha256', SECRET, 'salt', 'info', 32)]);
});

test('a pending result keeps the process alive, and outlives a callback that throws', () => {
  const program = `process.on('uncaughtException', () => console.log('caught'));
    const { randomBytes } = require('node:crypto');
    randomBytes(8, () => { throw new Error(); });
    randomBytes(8, () => randomBytes(8, (_, bytes) => console.log(bytes.length)));`;
  assert.equal(spawnSync(process.execPath, ['-e', program], { encoding: 'utf8' }).stdout, 'caught\n8\n');
});

test('a worker can end with results pending', async () => {
  const program = `crypto.subtle.digest('SHA-1', new Uint8Array(1)).then(() => process.exit(4)); process.exit(3);`;
  assert.deepEqual(await once(new Worker(program, { eval: true }), 'exit'), [3]);
});
