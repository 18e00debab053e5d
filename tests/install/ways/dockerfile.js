// deploy/Dockerfile, with images made here in place of the two that it takes from a registry.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { checkContainer, loadImage, podman, IMAGE } = require('../containers.js');
const { at, copyApplication, folderOf, run, ARCHIVE } = require('../support.js');

// Docker's format keeps the HEALTHCHECK.
const build = (tag, ...args) =>
  podman('build', '--quiet', '--isolation=chroot', '--pull-never', '--format=docker', `--tag=${tag}`, ...args);

/** This machine's npm, run by gyre, with the application's packages in its cache. */
function buildNpmImage() {
  const context = at('npm-image');
  const npm = path.resolve(fs.realpathSync(run(['sh', '-c', 'command -v npm'])), '../..');
  fs.cpSync(npm, `${context}/npm`, { recursive: true, dereference: true });
  fs.cpSync(at('npm-cache'), `${context}/cache`, { recursive: true });
  const instructions = [
    `FROM ${IMAGE}`,
    'USER root',
    'COPY . /opt',
    'RUN ln -s /opt/npm/bin/npm-cli.js /usr/local/bin/npm',
    `ENV npm_config_offline=true npm_config_cache=/opt/cache npm_config_registry=${run(['npm', 'config', 'get', 'registry'])}`,
  ];
  fs.writeFileSync(`${context}/Dockerfile`, instructions.join('\n'));
  build('localhost/npm', context);
}

exports.install = () => {
  podman('import', '--quiet', '--change=ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin', at('base.tar'), 'localhost/base');
  loadImage();
  buildNpmImage();
  const context = copyApplication(folderOf('dockerfile'));
  fs.writeFileSync(`${context}/node_modules/of-the-host`, '');
  for (const file of [ARCHIVE, at('Dockerfile')]) fs.copyFileSync(file, path.join(context, path.basename(file)));
  build('localhost/app', '--build-arg=BASE_IMAGE=localhost/base', '--build-arg=NPM_IMAGE=localhost/npm', context);
};

exports.check = () =>
  checkContainer('localhost/app', {
    inspectMore(exec, health) {
      exec(health.Test.slice(1));
      assert.doesNotMatch(exec(['ls', '.', 'node_modules']), /tar\.gz|of-the-host/);
      exec(['gyre', '--control', 'reload']);
    },
  });
