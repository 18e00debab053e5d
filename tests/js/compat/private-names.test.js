const assert = require('node:assert/strict');
const { test } = require('node:test');
const zlib = require('node:zlib');
const { runScript } = require('../support/script');

test('repl._builtinLibs lists the public modules', () => {
  const { _builtinLibs: names } = require('node:repl');
  assert.deepEqual([names.includes('fs'), names.includes('_http_common')], [true, false]);
});

test('process.binding() gives the same table each time, and refuses the others by name', () => {
  assert.equal(process.binding('constants'), process.binding('constants'));
  const { HTTPParser, methods } = process.binding('http_parser');
  assert.equal(HTTPParser, require('node:_http_common').HTTPParser);
  assert.ok(methods.includes('GET'));
  for (const name of ['tcp_wrap', 'constructor'])
    assert.throws(() => process.binding(name), { code: 'ERR_NOT_IMPLEMENTED', message: new RegExp(name) });
});

function makeHandle(mode) {
  const handle = new (zlib.createInflate()._handle.constructor)(mode);
  const left = new Uint32Array(2);
  handle.init(15, -1, 8, 0, left, () => {}, undefined);
  return { handle, left };
}

test('a zlib handle carries on where a full output stopped it', () => {
  const text = Buffer.from(Array.from({ length: 5000 }, (_, i) => i).join());
  const packed = zlib.deflateSync(text);
  const { handle, left } = makeHandle(zlib.constants.INFLATE);
  const pieces = [];
  left[1] = packed.length;
  do {
    const output = Buffer.alloc(110);
    handle.writeSync(zlib.constants.Z_SYNC_FLUSH, packed, packed.length - left[1], left[1], output, 10, 100);
    pieces.push(output.subarray(10, 110 - left[0]));
  } while (left[0] === 0);
  assert.deepEqual(Buffer.concat(pieces), text);
});

test('a zlib handle reports bad data to onerror, and refuses bad ranges and use after close', () => {
  const { handle } = makeHandle(zlib.constants.INFLATE);
  const bytes = Buffer.from('not deflated');
  const write = (length) => handle.writeSync(0, bytes, 0, length, Buffer.alloc(8), 0, 8);
  const errors = [];
  handle.onerror = (...args) => errors.push(args);
  write(bytes.length);
  assert.deepEqual(errors, [['incorrect header check', zlib.constants.Z_DATA_ERROR, 'Z_DATA_ERROR']]);
  assert.throws(() => write(bytes.length + 1), { code: 'ERR_OUT_OF_RANGE' });
  handle.close();
  assert.throws(() => write(1), { code: 'ERR_INVALID_STATE' });
});

test('setBlocking() keeps the order of what was written before and after it', () => {
  const { stdout } = runScript(() => {
    process.stdout.write('a'.repeat(300_000));
    process.stdout.write('b');
    process.stdout._handle.setBlocking(true);
    process.stdout.write('c');
    process.stdout._handle.setBlocking(false);
    process.stdout.write('d');
  });
  assert.equal(stdout, `${'a'.repeat(300_000)}bcd`);
});

test("process.binding('fs') lets Yarn wrap its member, and refuses the one that mock-fs adds", () => {
  const binding = process.binding('fs');
  const { readFileUtf8 } = binding;
  binding.readFileUtf8 = readFileUtf8;
  assert.match(readFileUtf8(__filename), /^const assert/);
  assert.throws(() => Object.assign(binding, { _mockedBinding: {} }), { code: 'ERR_NOT_IMPLEMENTED' });
});

test("whoever wraps the two ways to spawn can change a child's inherited environment", () => {
  const { stdout, stderr } = runScript(() => {
    const { ChildProcess, spawn, spawnSync } = require('node:child_process');
    process.env.INHERITED = 'a';
    for (const owner of [process.binding('spawn_sync'), ChildProcess.prototype]) {
      const original = owner.spawn;
      owner.spawn = function (options) {
        return original.call(this, { ...options, envPairs: [...options.envPairs, 'ADDED=b'] });
      };
    }
    for (const start of [spawnSync, spawn]) start('echo $INHERITED$ADDED', { shell: true, stdio: 'inherit' });
  });
  assert.equal(stdout, 'ab\nab\n', stderr);
});

test('process.moduleLoadList has a built-in module once it is loaded', () => {
  const { stdout } = runScript(() => {
    const isListed = () => process.moduleLoadList.includes('NativeModule dgram');
    console.log(isListed(), require('node:dgram') && isListed());
  });
  assert.equal(stdout, 'false true\n');
});

test("HTTP's private modules have the public classes", () => {
  const http = require('node:http');
  const members = ['agent', 'client', 'incoming', 'outgoing', 'server'].flatMap((name) =>
    Object.entries(require(`_http_${name}`)),
  );
  for (const [name, member] of members) assert.ok(member && member === http[name], name);
});
