// Lays out gyre with all that it needs, in a tree that works wherever it is put. Every package holds this tree.

const fs = require('node:fs');
const path = require('node:path');
const { filesUnder, ROOT, write } = require('./files.js');
const { findLibraries, relocateExecutable, relocateLibrary, strip } = require('./libraries.js');
const { gatherLicences } = require('./licences.js');

/** Emptied first, so that nothing is left of an earlier version. */
const OWN_FOLDERS = ['lib/gyre', 'libexec/gyre', 'share/gyre', 'share/licenses/gyre'];

/** Returns the executable's path. */
function install(prefix) {
  const at = (...names) => path.join(prefix, ...names);
  const writeAll = (folder, files) => {
    for (const [name, contents] of files) write(at(folder, name), contents);
  };
  const libraries = findLibraries();
  const licences = gatherLicences(libraries);
  const copyOf = (library) => at('lib/gyre', path.basename(library));

  for (const folder of OWN_FOLDERS) fs.rmSync(at(folder), { recursive: true, force: true });
  for (const library of libraries) write(copyOf(library), relocateLibrary(fs.readFileSync(library)));
  // A gyre that is running keeps the old file.
  fs.rmSync(at('bin/gyre'), { force: true });
  write(at('bin/gyre'), relocateExecutable(process.execPath), { mode: 0o755 });
  strip([at('bin/gyre'), ...libraries.map(copyOf)]);
  // Not in bin/, where it would hide or replace someone's Node.
  fs.mkdirSync(at('libexec/gyre'), { recursive: true });
  fs.symlinkSync('../../bin/gyre', at('libexec/gyre/node'));
  writeAll('share/gyre/types', filesUnder(path.join(ROOT, 'types')));
  writeAll('share/gyre/deploy', filesUnder(path.join(ROOT, 'deploy')));
  writeAll('share/licenses/gyre', licences);
  return at('bin/gyre');
}

module.exports = { install };
