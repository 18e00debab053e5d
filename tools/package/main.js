// Installs or packs the gyre that runs this. The Makefile has a target for each command.

const path = require('node:path');
const { writeDeb } = require('./debian.js');
const { MANIFEST, ROOT, stageFor, tar } = require('./files.js');
const { writeImage } = require('./image.js');
const { writeDist, writeTarball } = require('./npm.js');
const { install } = require('./tree.js');

const USAGE = 'Usage: main.js install FOLDER | dist FOLDER | archive [FILE] | npm [FILE] | deb | image BASE';
const { version } = MANIFEST;
const NAME = `gyre-${version}-linux-x64`;

function writeArchive(output) {
  using stage = stageFor(output);
  install(path.join(stage.path, NAME));
  tar(output, stage.path, [NAME]);
  return output;
}

/** Returns the path of what it made. */
function perform(command, given) {
  const inBuild = (name) => path.join(ROOT, 'build', name);
  if (command === 'install' && given) return install(given);
  if (command === 'dist' && given) return writeDist(given);
  if (command === 'archive') return writeArchive(given || inBuild(`${NAME}.tar.gz`));
  if (command === 'npm') return writeTarball(given || inBuild(`gyre-${version}.tgz`));
  if (command === 'deb') return writeDeb(inBuild(`gyre_${version}_amd64.deb`));
  if (command === 'image' && given) return writeImage(inBuild(`gyre-${version}-image.tar`), given);
  throw new Error(USAGE);
}

process.umask(0o022);
const [command, given] = process.argv.slice(2);
try {
  console.log(`Wrote ${perform(command, given && path.resolve(given))}`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
