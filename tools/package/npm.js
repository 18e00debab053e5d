// The npm package. Its manifest is the repository's own, since an install from the git URL reads that before any build.

const fs = require('node:fs');
const path = require('node:path');
const { filesUnder, MANIFEST, ROOT, stageFor, tar, write } = require('./files.js');
const { strip } = require('./libraries.js');
const { install } = require('./tree.js');

function writeDist(folder) {
  install(folder);
  // npm unpacks no links.
  fs.rmSync(path.join(folder, 'libexec/gyre/node'));
  const launcher = path.join(folder, 'libexec/gyre/launcher');
  write(launcher, fs.readFileSync(path.join(ROOT, 'build/launcher')), { mode: 0o755 });
  strip([launcher]);
  return folder;
}

function writeTarball(output) {
  using stage = stageFor(output);
  const at = (name) => path.join(stage.path, 'package', name);
  writeDist(at('dist'));
  const { scripts, config, devDependencies, ...manifest } = MANIFEST;
  write(at('package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
  for (const name of ['LICENSE', 'README.md']) write(at(name), fs.readFileSync(path.join(ROOT, name)));
  for (const folder of manifest.files.filter((name) => name !== 'dist'))
    for (const [name, contents] of filesUnder(path.join(ROOT, folder))) write(at(path.join(folder, name)), contents);
  tar(output, stage.path, ['package']);
  return output;
}

module.exports = { writeDist, writeTarball };
