// require passes through replaced Module.prototype.require, Module._load and Module._resolveFilename, as tracing and mocking tools expect.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const Module = require('node:module');

const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'case-')));
process.on('exit', () => fs.rmSync(dir, { recursive: true }));
function save(name, content) {
  const file = path.join(dir, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  return file;
}

save('real.cjs', 'module.exports = "real";');
const app = save(
  'app.cjs',
  'module.exports = [require("./real.cjs"), require("./aliased.cjs"), require("./mocked.cjs")];',
);

const seen = [];
const { _load: load, _resolveFilename: resolve } = Module;
const { require: plainRequire } = Module.prototype;
Module.prototype.require = function (id) {
  seen.push(`require ${path.basename(id)}`);
  return plainRequire.call(this, id);
};
Module._load = function (id, parent, ...rest) {
  if (id.startsWith('./')) seen.push(`load ${id} from ${path.basename(parent.filename)}`);
  return id === './mocked.cjs' ? 'mock' : load.call(this, id, parent, ...rest);
};
Module._resolveFilename = function (id, ...rest) {
  return resolve.call(this, id === './aliased.cjs' ? './real.cjs' : id, ...rest);
};
const result = require(app);
Module.prototype.require = plainRequire;
Object.assign(Module, { _load: load, _resolveFilename: resolve });
console.log(seen.join('\n'));
console.log(result.join());
