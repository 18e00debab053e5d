// Each way a program can end gives its documented exit status, and exit listeners see a matching code.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { spawnSync } = require('node:child_process');

const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'case-')));
process.on('exit', () => fs.rmSync(dir, { recursive: true }));
function save(name, content) {
  const file = path.join(dir, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  return file;
}

const endings = {
  'exitCode set': 'process.exitCode = 6;',
  'exit above 255': 'process.exit(258);',
  'thrown in a timer': 'setTimeout(() => { throw new Error("x"); }, 1);',
  'unhandled rejection': 'setTimeout(() => Promise.reject(new Error("x")), 1);',
  'caught by handler': 'process.on("uncaughtException", () => {}); setTimeout(() => { throw new Error("x"); }, 1);',
  'handler throws too':
    'process.on("uncaughtException", (e) => { throw e; }); setTimeout(() => { throw new Error("x"); }, 1);',
  'changed in exit listener': 'process.on("exit", () => { process.exitCode = 9; });',
  'await never settles': 'await new Promise(() => {});',
};
for (const [label, source] of Object.entries(endings)) {
  const script = save('ending.mjs', `process.on('exit', (code) => console.log(code));\n${source}`);
  const child = spawnSync(process.execPath, [script], { encoding: 'utf8', timeout: 2000 });
  console.log(`${label}: status ${child.status}, listener saw ${child.stdout.trim() || 'nothing'}`);
}
