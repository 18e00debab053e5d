const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { checkInstalled, checkThrough } = require('../serving.js');
const { at, copyApplication, folderOf, run, TARBALL } = require('../support.js');

const project = folderOf('npm', 'project');
const prefix = folderOf('npm', 'global');
const leftIn = (folder) => fs.readdirSync(folder, { recursive: true }).filter((name) => name.includes('gyre'));

exports.install = () => {
  run(['npm', 'install', '--ignore-scripts', TARBALL], { cwd: copyApplication(project) });
  run(['npm', 'install', '--global', '--prefix', prefix, TARBALL]);
};

exports.check = async () => {
  await checkInstalled(`${prefix}/bin/gyre`, at('app'), prefix);
  await checkInstalled(`${project}/node_modules/.bin/gyre`, project, project);
  await checkThrough(['npm', 'start', '--silent'], project);
  await checkThrough(['npx', '--no', 'gyre', 'server.js'], project);
  fs.writeFileSync(`${project}/fails.js`, 'process.exit(42)');
  assert.equal(spawnSync('npx', ['--no', 'gyre', 'fails.js'], { cwd: project }).status, 42);

  run(['npm', 'uninstall', '--offline', '--ignore-scripts', 'gyre'], { cwd: project });
  run(['npm', 'uninstall', '--global', '--prefix', prefix, 'gyre']);
  assert.deepEqual([...leftIn(project), ...leftIn(prefix)], []);
};
