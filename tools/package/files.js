const fs = require('node:fs');
const path = require('node:path');

const ROOT = path.join(__dirname, '../..');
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

module.exports = { filesUnder, toolchainName, ROOT, TOOLCHAIN };
