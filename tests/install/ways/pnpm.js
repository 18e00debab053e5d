const { checkInstalled, checkThrough } = require('../serving.js');
const { at, copyApplication, folderOf, packageManager, run, TARBALL } = require('../support.js');

const cwd = folderOf('pnpm');
const pnpm = [packageManager('@pnpm/exe.linux-x64/pnpm')];

exports.install = () => {
  copyApplication(cwd, { withPackages: false });
  run([...pnpm, 'add', '--ignore-scripts', `--store-dir=${at('pnpm-store')}`, TARBALL], { cwd });
};

exports.check = async () => {
  await checkInstalled(`${cwd}/node_modules/.bin/gyre`, cwd, cwd);
  await checkThrough([...pnpm, '--silent', 'start'], cwd);
};
