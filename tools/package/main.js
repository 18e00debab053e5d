// Lays out gyre with all that it needs, in a tree that works wherever it is put.
// Usage: gyre main.js install FOLDER, or gyre main.js archive [FILE]

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { filesUnder, ROOT } = require('./files.js');
const { findLibraries, relocateExecutable, relocateLibrary } = require('./libraries.js');
const { gatherLicences } = require('./licences.js');

/** Emptied first, so that nothing is left of an earlier version. */
const OWN_FOLDERS = ['lib/gyre', 'libexec/gyre', 'share/gyre', 'share/licenses/gyre'];

function install(prefix) {
  const libraries = findLibraries();
  const licences = gatherLicences(libraries);
  const place = (name) => {
    const file = path.join(prefix, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    return file;
  };
  const writeAll = (folder, files) => {
    for (const [name, contents] of files) fs.writeFileSync(place(`${folder}/${name}`), contents);
  };

  for (const folder of OWN_FOLDERS) fs.rmSync(path.join(prefix, folder), { recursive: true, force: true });
  for (const library of libraries) {
    fs.writeFileSync(place(`lib/gyre/${path.basename(library)}`), relocateLibrary(fs.readFileSync(library)));
  }
  // A gyre that is running keeps the old file.
  fs.rmSync(place('bin/gyre'), { force: true });
  fs.writeFileSync(place('bin/gyre'), relocateExecutable(process.execPath), { mode: 0o755 });
  // Not in bin/, where it would hide or replace someone's Node.
  fs.symlinkSync('../../bin/gyre', place('libexec/gyre/node'));
  writeAll('share/gyre/types', filesUnder(path.join(ROOT, 'types')));
  writeAll('share/gyre/deploy', filesUnder(path.join(ROOT, 'deploy')));
  writeAll('share/licenses/gyre', licences);
  return place('bin/gyre');
}

function archive(file) {
  const name = `gyre-${process.versions.gyre}-linux-x64`;
  const output = path.resolve(file || path.join(ROOT, `build/${name}.tar.gz`));
  using stage = fs.mkdtempDisposableSync(`${output}.`);
  install(path.join(stage.path, name));
  // Unpacked by root, the files must not belong to whoever has the builder's user id there.
  const options = ['--create', '--auto-compress', '--sort=name', '--owner=0', '--group=0', '--numeric-owner'];
  execFileSync('tar', [...options, '--file', output, name], { cwd: stage.path, stdio: 'inherit' });
  return output;
}

process.umask(0o022);
const [command, target] = process.argv.slice(2);
try {
  if (command === 'archive') console.log(`Wrote ${archive(target)}`);
  else if (command === 'install' && target) console.log(`Installed ${install(target)}`);
  else throw new Error('Usage: main.js install FOLDER, or main.js archive [FILE]');
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
