// A whole build, of the checkout's last commit.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { checkInstalled, checkThrough } = require('../serving.js');
const { at, copyApplication, folderOf, run, TARBALL } = require('../support.js');

const cwd = folderOf('git');

exports.install = () => run(['npm', 'install', `git+file://${at('gyre.git')}`], { cwd: copyApplication(cwd) });

exports.check = async () => {
  const packed = run(['tar', '--list', '--file', TARBALL]).match(/(?<=^package\/).*[^/\n]$/gm);
  const home = `${cwd}/node_modules/gyre`;
  const built = fs.readdirSync(home, { recursive: true }).filter((name) => fs.statSync(`${home}/${name}`).isFile());
  assert.deepEqual(built.sort(), packed.sort());
  await checkInstalled(`${cwd}/node_modules/.bin/gyre`, cwd, cwd);
  await checkThrough(['npm', 'start', '--silent'], cwd);
};
