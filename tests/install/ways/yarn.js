// Yarn 1, and Yarn 4 with its default, Plug'n'Play, which has no node_modules.

const fs = require('node:fs');
const { checkInstalled, checkThrough } = require('../serving.js');
const { at, copyApplication, folderOf, packageManager, run, TARBALL } = require('../support.js');

const [classic, modern] = ['1', '4'].map((version) => folderOf('yarn', version));
const yarn1 = ['node', packageManager('yarn/bin/yarn.js'), '--silent', `--cache-folder=${at('yarn-cache')}`];
const yarn4 = ['node', packageManager('@yarnpkg/cli-dist/bin/yarn.js')];
Object.assign(process.env, { YARN_GLOBAL_FOLDER: at('yarn-global'), YARN_ENABLE_TELEMETRY: '0' });

exports.install = () => {
  // Yarn has a registry of its own by default.
  const registry = run(['npm', 'config', 'get', 'registry']);
  for (const folder of [classic, modern]) copyApplication(folder, { withPackages: false });
  run([...yarn1, 'add', '--ignore-scripts', `file:${TARBALL}`], {
    cwd: classic,
    env: { ...process.env, YARN_REGISTRY: registry },
  });
  // The lock file marks the top of a project.
  fs.writeFileSync(`${modern}/yarn.lock`, '');
  run([...yarn4, 'add', `gyre@file:${TARBALL}`], {
    cwd: modern,
    env: { ...process.env, YARN_NPM_REGISTRY_SERVER: registry, YARN_ENABLE_SCRIPTS: '0' },
  });
};

exports.check = async () => {
  await checkInstalled(`${classic}/node_modules/.bin/gyre`, classic, classic);
  await checkThrough([...yarn1, 'start'], classic);
  await checkThrough([...yarn4, 'start'], modern);
};
