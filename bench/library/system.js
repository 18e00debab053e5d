// Files and child processes. The files are made in the working folder.

const { execFile, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { promisify } = require('node:util');
const { equals, hasLength, json } = require('./samples.js');

function fileOf(size) {
  fs.writeFileSync(`${size}.json`, json(size));
  return `${size}.json`;
}

function onFile(size, call, isAsync) {
  const file = fileOf(size);
  return { run: () => call(file), isAsync, check: (result) => (result.length ?? result.size) === size };
}

module.exports = {
  statSync: () => onFile(4096, (file) => fs.statSync(file)),
  'statSync, ENOENT thrown': () => ({
    run() {
      try {
        return fs.statSync('missing');
      } catch (error) {
        return error.code;
      }
    },
    check: equals('ENOENT'),
  }),
  'readFileSync, 4 KB of text': () => onFile(4096, (file) => fs.readFileSync(file, 'utf8')),
  'promises.readFile, 4 KB': () => onFile(4096, (file) => fs.promises.readFile(file), true),
  'readFile, 4 MB': () => onFile(4 << 20, promisify(fs.readFile), true),
  'writeSync, 100 B'() {
    const fd = fs.openSync('log', 'w');
    const line = json(100);
    return { run: () => fs.writeSync(fd, line, 0), check: equals(100) };
  },
  'readdirSync, 50 names'() {
    fs.mkdirSync('folder', { recursive: true });
    for (let i = 0; i < 50; i++) fs.writeFileSync(`folder/module-${i}.js`, '');
    return { run: () => fs.readdirSync('folder'), check: hasLength(50) };
  },

  // The child's own time is not counted.
  spawnSync: () => ({ run: () => spawnSync('/bin/echo', ['hello']).stdout, check: hasLength(6) }),
  execFile() {
    const run = promisify(execFile);
    return { run: () => run('/bin/echo', ['hello']), isAsync: true, check: ({ stdout }) => stdout === 'hello\n' };
  },
};
