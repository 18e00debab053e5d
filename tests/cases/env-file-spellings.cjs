// Env files accept export prefixes, quotes, comments, CRLF and multi-line values, skip junk lines, and never override the real environment.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { spawnSync } = require('node:child_process');
const { parseEnv } = require('node:util');

const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'case-')));
process.on('exit', () => fs.rmSync(dir, { recursive: true }));
function save(name, content) {
  const file = path.join(dir, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  return file;
}

const lines = [
  '# settings',
  'T_PLAIN=one two',
  'export T_EXPORTED=yes',
  '  T_SPACED = padded  ',
  'T_EMPTY=',
  'T_NOTE=value # remark',
  'T_QUOTED_NOTE="dev" # or "live"',
  'T_HASH="a#b"',
  'T_URL=db://h/x?a=1&b=2',
  'T_DOUBLE="a\\nb"',
  "T_SINGLE='a\\nb'",
  'T_TICK=`it\'s "so"`',
  'T_DOLLAR=$T_PLAIN',
  'T_KEY="first',
  'second"',
  'a stray line',
  'T_TWICE=old',
  'T_TWICE=new',
  'T_PRESET=from file',
  'T_ACCENT=naïve',
];
const sorted = (values) =>
  Object.entries(values)
    .filter(([key]) => key.startsWith('T_'))
    .sort();
const unix = sorted(parseEnv(lines.join('\n')));
for (const [key, value] of unix) console.log(key, JSON.stringify(value));
console.log('CRLF gives the same:', JSON.stringify(sorted(parseEnv(lines.join('\r\n')))) === JSON.stringify(unix));

const file = save('settings.env', lines.join('\r\n'));
const script = save('print.cjs', 'console.log(JSON.stringify(process.env));');
const child = spawnSync(process.execPath, [`--env-file=${file}`, script], {
  env: { ...process.env, T_PRESET: 'from shell' },
  encoding: 'utf8',
});
const loaded = JSON.parse(child.stdout);
console.log(
  '--env-file differs only in:',
  JSON.stringify(unix.filter(([k, v]) => loaded[k] !== v).map(([k]) => [k, loaded[k]])),
);
