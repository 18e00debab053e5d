// Pins that the CPU count behind --loops=auto follows a one-CPU quota, on mock cgroup files in a private mount namespace (needs 2 cores).
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { execFileSync } = require('node:child_process');

const layouts = {
  'v2, own quota': { self: '0::/\n', 'cgroup.controllers': 'cpu\n', 'cpu.max': '100000 100000\n' },
  'v2, service inside a slice with a larger quota': {
    self: '0::/slice/service\n',
    'slice/cpu.max': '6400000 100000\n',
    'slice/service/cgroup.controllers': 'cpu\n',
    'slice/service/cpu.max': '100000 100000\n',
  },
  'v1, as Docker mounts it': {
    self: '5:memory:/docker/1\n4:cpu,cpuacct:/docker/1\n',
    'cpu,cpuacct/cpu.cfs_quota_us': '100000\n',
    'cpu,cpuacct/cpu.cfs_period_us': '100000\n',
    'cpu/cpu.cfs_quota_us': '100000\n',
    'cpu/cpu.cfs_period_us': '100000\n',
  },
};
const program = 'const s = net.createServer().listen(0, "127.0.0.1"); console.log("loop"); s.close()';
const args = ['--loops=auto', '-e', program];
const mount = 'mount --bind "$0" /sys/fs/cgroup && mount --bind "$0/self" /proc/$$/cgroup && exec "$@"';

for (const [name, files] of Object.entries(layouts)) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'cgroup-'));
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), text);
  }
  const output = execFileSync('unshare', ['-rm', 'sh', '-c', mount, root, process.execPath, ...args], {
    encoding: 'utf8',
  });
  console.log(`${name}: ${output.match(/loop/g).length}`);
  fs.rmSync(root, { recursive: true });
}
