// The files that `run` gathered, and the ways to run commands on them.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const VERSION = process.versions.gyre;
const at = (...names) => path.join(__dirname, ...names);
const ARCHIVE = at(`gyre-${VERSION}-linux-x64.tar.gz`);
const TARBALL = at(`gyre-${VERSION}.tgz`);

/** Returns what the command printed. */
function run([program, ...args], options = {}) {
  return execFileSync(program, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'], ...options })?.trim();
}

/** A way's own folder. Its name is as awkward as users' are. */
const folderOf = (way, ...names) => at(`${way} à l'été`, ...names);

/** Copies the application into a way's folder, with its packages unless the way installs those itself. */
function copyApplication(folder, { withPackages = true } = {}) {
  const filter = (file) => withPackages || !/\/(node_modules|package-lock\.json)$/.test(file);
  fs.cpSync(at('app'), folder, { recursive: true, verbatimSymlinks: true, filter });
  return folder;
}

/** The path of one of the package managers in package.json. */
function packageManager(file) {
  if (!fs.existsSync(at('node_modules'))) run(['npm', 'install', '--ignore-scripts', '--no-bin-links'], { cwd: at() });
  return at('node_modules', file);
}

/** The pid of a container's first process, once there is one. */
const onlyChildOf = ({ pid }) => Number(fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8')) || undefined;

module.exports = { at, copyApplication, folderOf, onlyChildOf, packageManager, run, ARCHIVE, TARBALL, VERSION };
