// These make the system calls that a module would, on a memory of their own.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { WASI } = require('node:wasi');
const { makeFolder } = require('../../support/folder');

const [RESULT, VECTOR, TEXT] = [0, 16, 100];
const [FOLDER, FOLLOW, CREATE, READ_AND_WRITE] = [3, 1, 1, 66n];
const [EBADF, ELOOP, ENOENT, EOVERFLOW, ENOTCAPABLE] = [8, 32, 44, 61, 76];

function start(folder) {
  const wasi = new WASI({ version: 'preview1', preopens: { '/': folder } });
  const memory = new WebAssembly.Memory({ initial: 1 });
  wasi.initialize({ exports: { memory } });
  const bytes = Buffer.from(memory.buffer);
  const calls = wasi.wasiImport;
  const open = (path, flags = 0) =>
    calls.path_open(FOLDER, FOLLOW, TEXT, bytes.write(path, TEXT), flags, READ_AND_WRITE, 0n, 0, RESULT);
  return { bytes, calls, open };
}

test('a file is written, read from a position and closed', (t) => {
  const at = makeFolder(t);
  const { bytes, calls, open } = start(at());
  assert.equal(open('é.txt', CREATE), 0);
  const fd = bytes.readUInt32LE(RESULT);
  bytes.writeUInt32LE(TEXT, VECTOR);
  bytes.writeUInt32LE(bytes.write('hello', TEXT), VECTOR + 4);
  assert.equal(calls.fd_write(fd, VECTOR, 1, RESULT), 0);
  assert.equal(calls.fd_seek(fd, -2n, 2, RESULT), 0);
  assert.equal(calls.fd_read(fd, VECTOR, 1, RESULT), 0);
  assert.equal(bytes.toString('utf8', TEXT, TEXT + bytes.readUInt32LE(RESULT)), 'lo');
  assert.equal(calls.fd_read(fd, -8, 1, RESULT), EOVERFLOW);
  assert.deepEqual([calls.fd_close(fd), calls.fd_close(fd)], [0, EBADF]);
  assert.equal(fs.readFileSync(at('é.txt'), 'utf8'), 'hello');
});

test('a path stays within its folder', (t) => {
  const links = { 'in/out': { linkTo: '../other' }, 'in/loop': { linkTo: 'loop' }, 'in/a/up': { linkTo: '../a/b' } };
  const { open } = start(makeFolder(t, { other: '', 'in/a/b': '', ...links })('in'));
  const results = ['a/up', 'a/../a/b', 'none', 'loop', 'out', '../other', '/other'].map((path) => open(path));
  assert.deepEqual(results, [0, 0, ENOENT, ELOOP, ENOTCAPABLE, ENOTCAPABLE, ENOTCAPABLE]);
});

test('start() returns the status that the module exits with', () => {
  const wasi = new WASI({ version: 'preview1' });
  const exports = { memory: new WebAssembly.Memory({ initial: 1 }), _start: () => wasi.wasiImport.proc_exit(7) };
  assert.equal(wasi.start({ exports }), 7);
  assert.throws(() => wasi.start({ exports }), { code: 'ERR_WASI_ALREADY_STARTED' });
});

test('an absolute link is followed only within its folder', (t) => {
  const root = fs.realpathSync(makeFolder(t, { 'inn/b': '', 'in/a/b': '' })('in'));
  const links = { file: '/a/b', folder: '/a', top: '', back: '/../inn/b', sibling: 'n/b' };
  for (const [name, rest] of Object.entries(links)) fs.symlinkSync(root + rest, `${root}/a/${name}`);
  const { open } = start(root);
  const results = ['file', 'folder/b', 'top/a/b', 'top/../inn/b', 'back', 'sibling'].map((path) => open(`a/${path}`));
  assert.deepEqual(results, [0, 0, 0, ENOTCAPABLE, ENOTCAPABLE, ENOTCAPABLE]);
});
