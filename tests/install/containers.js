// Images, which Podman keeps in a store of its own in the scratch folder.

const assert = require('node:assert/strict');
const { checkCommand, get, until } = require('./serving.js');
const { at, onlyChildOf, run, VERSION } = require('./support.js');

const IMAGE = `localhost/gyre:${VERSION}`;
const PODMAN = [
  'podman',
  ...['root', 'runroot', 'tmpdir'].map((option) => `--${option}=${at('podman', option)}`),
  '--events-backend=none',
  '--cgroup-manager=cgroupfs',
];
const podman = (...args) => run([...PODMAN, ...args]);
const loadImage = () => podman('load', '--quiet', '--input', at(`gyre-${VERSION}-image.tar`));

/**
 * Runs an image as its configuration says, on a read-only root. bubblewrap makes the container, because Podman's runtimes
 * depend on how the machine's control groups are set up. The network is the check's own, which has only loopback.
 */
async function checkContainer(image, { command, mounts = [], inspectMore = () => {} }) {
  const [{ Config: config, Healthcheck: health }] = JSON.parse(podman('image', 'inspect', image));
  const [user, group] = config.User.split(':');
  const asUser = ['setpriv', `--reuid=${user}`, `--regid=${group}`, '--clear-groups'];
  const start = ['/usr/bin/env', '-i', '-C', config.WorkingDir, 'PORT=8000', ...config.Env, ...asUser];
  const root = podman('image', 'mount', image);
  const container = ['bwrap', '--unshare-pid', '--as-pid-1', '--unshare-ipc', '--cap-add', 'ALL'];
  container.push('--ro-bind', root, '/', '--proc', '/proc', '--dev', '/dev', ...mounts);

  await checkCommand([...container, ...start, ...(command ?? config.Cmd)], {
    async inspect(facts, child) {
      const exec = (words) => run(['nsenter', `--target=${onlyChildOf(child)}`, '--all', '--root', ...start, ...words]);
      assert.deepEqual([facts.user, facts.execPath, facts.zone], [65534, '/usr/local/bin/gyre', '+0900']);
      assert.equal(exec(['readlink', '/proc/1/exe']), facts.execPath);
      const orphan = await get('/orphan');
      await until('the orphan is reaped', async () => !(await get(`/exists/${orphan}`)));
      inspectMore(exec, health);
    },
    terminate: (child) => process.kill(onlyChildOf(child), 'SIGTERM'),
  });
}

module.exports = { checkContainer, loadImage, podman, IMAGE };
