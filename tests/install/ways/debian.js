// The Debian package, in a container whose first process is systemd.

const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { checkAnswers, checkDrain, get, until } = require('../serving.js');
const { at, copyApplication, onlyChildOf, run, VERSION } = require('../support.js');

const DEB = at(`gyre_${VERSION}_amd64.deb`);
const ROOT = at('debian');
const CONTAINER = ['bwrap', '--unshare-pid', '--unshare-ipc', '--unshare-uts', '--die-with-parent', '--clearenv']
  .concat(['--bind', ROOT, '/', '--proc', '/proc', '--dev', '/dev', '--ro-bind', '/sys', '/sys', '--tmpfs', '/run'])
  .concat(['--cap-add', 'ALL', '--setenv', 'PATH', '/usr/sbin:/usr/bin', '--setenv', 'container', 'bwrap']);

exports.install = () => {
  run(['lintian', '--allow-root', '--fail-on=error,warning', DEB], { stdio: 'inherit' });
  fs.mkdirSync(ROOT);
  run(['tar', '--extract', '--exclude=./dev/*', '--directory', ROOT, '--file', at('base.tar')]);
  for (const name of ['/etc/resolv.conf', '/etc/hosts']) fs.copyFileSync(name, ROOT + name);
  const script = 'apt-get -qq update && apt-get -qq install --no-install-recommends systemd';
  run([...CONTAINER, '--setenv', 'DEBIAN_FRONTEND', 'noninteractive', 'sh', '-c', script]);
  fs.copyFileSync(DEB, `${ROOT}/root/gyre.deb`);
  copyApplication(`${ROOT}/srv/shop`);
};

/** A new control group below this process's own, for systemd to manage. */
function makeControlGroup() {
  const mount = run(['findmnt', '--types=cgroup2', '--first-only', '--noheadings', '--output=TARGET']);
  const [, own] = /^0::(.*)/m.exec(fs.readFileSync('/proc/self/cgroup', 'utf8'));
  return fs.mkdtempSync(`${mount}${own}/gyre-install.`);
}

async function boot() {
  const group = makeControlGroup();
  const command = [...CONTAINER, '--as-pid-1', '--unshare-cgroup', '--bind', group, '/sys/fs/cgroup'];
  const enterGroup = ['-c', 'echo $$ >"$0/cgroup.procs" && exec "$@"', group];
  const child = spawn('sh', [...enterGroup, ...command, '/lib/systemd/systemd', '--unit=basic.target'], {
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  const ended = once(child, 'exit');
  const first = () => onlyChildOf(child);
  await until('systemd has started', () => first() && fs.existsSync(`/proc/${first()}/root/run/systemd/private`));
  return {
    inside: (line) => [
      'nsenter',
      `--target=${first()}`,
      '--all',
      '--root',
      '--wd',
      'env',
      '-i',
      'PATH=/usr/sbin:/usr/bin',
      'sh',
      '-c',
      line,
    ],
    async [Symbol.asyncDispose]() {
      process.kill(first(), 'SIGKILL');
      await ended;
      run(['find', group, '-depth', '-type', 'd', '-delete']);
    },
  };
}

exports.check = async () => {
  await using machine = await boot();
  const shell = (line) => run(machine.inside(line));
  const show = (property) => shell(`systemctl show --value --property=${property} gyre@shop.service`);
  shell('systemctl is-system-running --wait || true');
  shell('dpkg --install /root/gyre.deb');
  assert.equal(shell('systemd-analyze verify --man=no gyre@shop.service gyre@shop.socket 2>&1'), '');

  shell('systemctl enable --now --quiet gyre@shop.socket');
  const { execPath, user } = await checkAnswers();
  assert.deepEqual([execPath, user > 0], ['/usr/bin/gyre', true]);
  await until('the service is active', () => show('ActiveState') === 'active');

  const loops = () => JSON.parse(shell('gyre --control status --json')).loops.map(({ pid }) => pid);
  const old = loops();
  shell('systemctl reload gyre@shop');
  assert(!old.includes((await get('/process')).pid));

  const script = `${ROOT}/srv/shop/server.js`;
  fs.writeFileSync(script, 'throw new Error("broken")');
  const [program, ...args] = machine.inside('systemctl reload gyre@shop');
  assert.equal(spawnSync(program, args).status, 1);
  await checkAnswers();
  fs.copyFileSync(at('app/server.js'), script);

  const supervisor = show('MainPID');
  shell('dpkg --install /root/gyre.deb');
  assert.notEqual(show('MainPID'), supervisor);
  await checkAnswers();

  await checkDrain(async () => {
    shell('systemctl stop --no-block gyre@shop.service 2>&1');
    await until('the service is stopping', () => show('ActiveState') === 'deactivating');
  });
  await until('the service has stopped', () => show('ActiveState') !== 'deactivating');
  assert.deepEqual([show('Result'), show('ExecMainStatus')], ['success', '0']);

  await checkAnswers();
  shell('dpkg --purge gyre');
  assert.equal(shell("systemctl list-units --state=active --no-legend 'gyre@*'; find /usr /etc -name '*gyre*'"), '');
};
