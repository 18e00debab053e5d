const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const ROOT = path.join(__dirname, '../..');
const MANIFEST = require('../../package.json');
const TOOLCHAIN = fs.realpathSync(path.join(ROOT, '.toolchain/env'));

/** Pairs of a path within `folder` and that file's contents. */
function filesUnder(folder, isWanted = () => true) {
  return fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => isWanted(name) && fs.statSync(path.join(folder, name)).isFile())
    .map((name) => [name, fs.readFileSync(path.join(folder, name))]);
}

/** The name that a library has in the toolchain. The build renames those that addons must not get. */
function toolchainName(library) {
  return `lib/${path.basename(library).replace(/^own/, 'lib')}`;
}

/** Writes a file, and makes the folders above it. */
function write(file, contents, options) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, contents, options);
}

/** A folder beside `output`, for a `using` declaration. */
function stageFor(output) {
  return fs.mkdtempDisposableSync(`${output}.`);
}

/** Packs `names` from `folder`, and compresses them as the ending of `output` says. */
function tar(output, folder, names) {
  // Unpacked by root, the files must not belong to whoever has the builder's user id there.
  const options = ['--create', '--auto-compress', '--sort=name', '--owner=0', '--group=0', '--numeric-owner'];
  execFileSync('tar', [...options, '--file', output, ...names], { cwd: folder, stdio: 'inherit' });
}

module.exports = { filesUnder, stageFor, tar, toolchainName, write, MANIFEST, ROOT, TOOLCHAIN };
