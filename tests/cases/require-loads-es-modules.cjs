// require returns an ES module's namespace or its module.exports export, and rejects top-level await with a code that allows an import fallback.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { pathToFileURL } = require('node:url');

const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'case-')));
process.on('exit', () => fs.rmSync(dir, { recursive: true }));
function save(name, content) {
  const file = path.join(dir, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  return file;
}

const named = require(save('named.mjs', 'export let hits = 0; export const hit = () => ++hits;'));
named.hit();
console.log('named:', Object.keys(named).join(), 'live value', named.hits, '__esModule', named.__esModule);
const withDefault = require(save('default.mjs', 'export default "main";'));
console.log('default:', withDefault.default, '__esModule', withDefault.__esModule);
console.log(
  'override:',
  require(save('override.mjs', 'const f = () => "called"; export { f as "module.exports" };'))(),
);

const waiting = save('waiting.mjs', 'export const ready = await Promise.resolve("ready");');
try {
  require(waiting);
} catch (error) {
  console.log('top-level await:', error.code);
}
import(pathToFileURL(waiting)).then(async (ns) => {
  console.log('fallback:', ns.ready);
  console.log('one instance:', (await import(pathToFileURL(path.join(dir, 'named.mjs')))).hit === named.hit);
});
