// A process starts with the NODE_OPTIONS that Dockerfiles, platforms and IDEs commonly set.
const { spawnSync } = require('node:child_process');
for (const options of [
  '--max_old_space_size=256 --max-semi-space-size=16 --openssl-legacy-provider --enable-source-maps --dns-result-order=ipv4first --use-openssl-ca --tls-min-v1.0 --max-http-header-size=65536 --unhandled-rejections=warn --heapsnapshot-signal=SIGUSR2 --experimental-vm-modules --experimental-specifier-resolution=node --no-network-family-autoselection --disable-proto=delete',
  '--report-on-fatalerror',
  '--no-experimental-require-module',
  '--no-experimental-webstorage',
  '--experimental-sqlite',
  '--icu-data-dir=/nonexistent',
  '--inspect-port=0',
]) {
  const { status } = spawnSync(process.execPath, ['-e', '0'], { env: { ...process.env, NODE_OPTIONS: options } });
  console.log(options.split(' ')[0], status);
}
