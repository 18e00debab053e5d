// A script that deletes what it has globbed must not reach into a linked package.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

using folder = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'glob-'));
const at = (name) => path.join(folder.path, name);
for (const name of ['elsewhere', 'packages/own']) {
  fs.mkdirSync(at(name), { recursive: true });
  fs.writeFileSync(at(`${name}/a.js`), '');
}
fs.symlinkSync('../elsewhere', at('packages/link'));

for (const pattern of ['*', '*/', '*/*', 'l*/a.js', '**/a.js', '*/**', 'link/*', '{link,own}/*']) {
  for (const followSymlinks of [false, true])
    console.log(
      pattern,
      followSymlinks,
      fs
        .globSync(pattern, { cwd: at('packages'), followSymlinks })
        .sort()
        .join(),
    );
}
