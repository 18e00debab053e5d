const assert = require('node:assert/strict');
const { execFileSync, spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { crc32 } = require('node:zlib');
const { issue } = require('../support/certificates.js');
const { makeFolder } = require('../support/folder.js');
const { lineReader } = require('../support/lines.js');
const { send } = require('../support/serving.js');

const ROOT = fs.realpathSync(path.join(__dirname, '../../..'));
const MANIFEST = require('../../../package.json');
const NAME = `gyre-${process.versions.gyre}-linux-x64`;
const GLIBC = /\/(ld-linux-x86-64|lib(c|m|dl|rt|pthread))\.so\.\d$/;

const run = (program, args, options) => execFileSync(program, args, { encoding: 'utf8', ...options });
// Nothing is rebuilt under the other tests. A strict umask must not reach what is installed.
const make = (...args) =>
  run('sh', ['-c', 'umask 077; make --old-file=build "$@"', 'sh', ...args], {
    cwd: ROOT,
    env: { PATH: process.env.PATH },
  });

/** The mode and the contents of all that is under `folder`. */
function inventory(folder) {
  const describe = (file) => {
    const status = fs.lstatSync(file);
    if (status.isSymbolicLink()) return fs.readlinkSync(file);
    return `${(status.mode & 0o777).toString(8)} ${status.isFile() ? crc32(fs.readFileSync(file)) : 'folder'}`;
  };
  const names = fs.readdirSync(folder, { recursive: true });
  return Object.fromEntries(names.map((name) => [name, describe(path.join(folder, name))]));
}

test('the package', async (t) => {
  const { key, cert, ca } = issue({ altNames: ['127.0.0.1'] });
  const at = makeFolder(t, { 'key.pem': key, 'cert.pem': cert, 'ca.pem': ca, 'staged/opt/my gyre/bin/node': 'theirs' });
  make('package', `ARCHIVE=${at('gyre.tar')}`, `TARBALL=${at('npm.tar')}`);
  run('tar', ['--extract', '--same-permissions', '--file', 'gyre.tar'], { cwd: at() });
  const home = at(NAME);
  const gyre = path.join(home, 'bin/gyre');
  const libraries = fs.readdirSync(path.join(home, 'lib/gyre')).map((name) => `lib/gyre/${name}`);
  const read = (name) => fs.readFileSync(path.join(home, name));

  await t.test('runs an application with nothing from the checkout or the environment', async (t) => {
    const application = path.join(ROOT, 'tests/fixtures/deploy/packaged.js');
    run('esbuild', [application, '--bundle', '--platform=node', '--log-level=error', `--outfile=${at('app.js')}`]);
    const child = spawn(gyre, ['--loops=2', '--openssl-legacy-provider', 'app.js'], {
      cwd: at(),
      env: { PATH: '', NODE_EXTRA_CA_CERTS: 'ca.pem', NODE_DISABLE_COMPILE_CACHE: '1' },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    t.after(() => child.kill('SIGKILL'));
    const nextLine = lineReader(child.stdout);
    const port = await nextLine();
    assert.equal(await nextLine(), port);
    const { mapped, ...answer } = JSON.parse((await send({ host: '127.0.0.1', port })).content);
    assert.deepEqual(answer, {
      worker: 42,
      child: gyre,
      tls: 'secret',
      legacy: '31d6cfe0d16ae931b73c59d7e0c089c0',
      date: '1 janvier 1970 à 09:00',
    });
    const own = mapped.filter((file) => !GLIBC.test(file) && !file.startsWith('/memfd:'));
    assert.deepEqual(new Set(own), new Set(['bin/gyre', ...libraries].map((name) => path.join(home, name))));
    child.kill('SIGTERM');
    assert.deepEqual(await once(child, 'exit'), [0, null]);
  });

  await t.test('names no library, configuration or data in the checkout, so it can open none', () => {
    for (const name of ['bin/gyre', ...libraries]) {
      const bytes = read(name);
      for (const mark of [`${ROOT}/build/`, '/.toolchain']) {
        for (let start = bytes.indexOf(mark); start !== -1; start = bytes.indexOf(mark, start + 1)) {
          // The messages of failed assertions name the compiler's headers.
          assert.match(bytes.toString('utf8', start, bytes.indexOf(0, start)), /^[^:]*\/include\/[^:]*$/, name);
        }
      }
    }
    const folders = read('lib/gyre/libcrypto.so.3')
      .toString('latin1')
      .match(/(?<=[A-Z]+DIR: ")[^"]*/g);
    assert.deepEqual(folders.sort(), ['/etc/gyre/lib/engines-3', '/etc/gyre/lib/ossl-modules', '/etc/gyre/ssl']);
  });

  await t.test('looks for libraries only in itself, and needs no glibc newer than the docs say', () => {
    const readelf = (option) =>
      run('x86_64-conda-linux-gnu-readelf', [option, 'bin/gyre', ...libraries], { cwd: home, maxBuffer: 2 ** 26 });
    const searched = readelf('--dynamic')
      .match(/(?<=Library r(un)?path: \[).*(?=\])/g)
      .flatMap((list) => list.split(':'));
    assert.deepEqual(
      searched.filter((folder) => !/^\$ORIGIN(\/\.?)?$/.test(folder)),
      ['$ORIGIN/../lib/gyre'],
    );
    const floor = Math.max(...readelf('--version-info').match(/(?<=Name: GLIBC_2\.)\d+/g));
    assert(fs.readFileSync(path.join(ROOT, 'docs/deployment.md'), 'utf8').includes(`glibc 2.${floor} or later`));
  });

  await t.test("has no symbols for debuggers, and the build's files name the frames of its crashes", () => {
    const sections = run('x86_64-conda-linux-gnu-readelf', ['--sections', '--wide', 'bin/gyre', ...libraries], {
      cwd: home,
    });
    assert.doesNotMatch(sections, /\.symtab|\.debug_/);
    const flags = ['--max-old-space-size=16', '--report-on-fatalerror', '--report-filename=crash.json'];
    spawnSync(gyre, [...flags, '-e', 'for (const kept = []; ; ) kept.push(Array(1e5))'], { cwd: at() });
    const offsets = fs.readFileSync(at('crash.json'), 'utf8').match(/(?<=libnode\.so\.147\(\+)0x\w+/g);
    const library = path.join(ROOT, 'build/libraries/libnode.so.147');
    assert.match(run('x86_64-conda-linux-gnu-addr2line', ['-fCe', library, ...offsets]), /^v8::.*Allocate/m);
  });

  await t.test("is without Node's JavaScript", () => {
    const hasScripts = (bytes) => bytes.includes('primordials;');
    assert(hasScripts(fs.readFileSync(path.join(ROOT, '.toolchain/env/lib/libnode.so.147'))));
    assert(!hasScripts(read('lib/gyre/libnode.so.147')));
  });

  await t.test('is node only for those who put its folder on PATH', () => {
    assert.deepEqual(fs.readdirSync(path.join(home, 'bin')), ['gyre']);
    const env = { PATH: path.join(home, 'libexec/gyre') };
    assert.equal(run('/usr/bin/env', ['node', '-p', 'process.versions.gyre'], { env }), `${process.versions.gyre}\n`);
    assert.equal(run(gyre, ['-p', '6 * 7'], { env: {} }), '42\n');
  });

  await t.test('has its types, and a licence for each library and bundled package', () => {
    assert.deepEqual(read('share/gyre/types/index.d.ts'), fs.readFileSync(path.join(ROOT, 'types/index.d.ts')));
    const licence = (name) => read(`share/licenses/gyre/${name}`).toString();
    const index = licence('README');
    for (const name of libraries) assert(index.includes(`\n  ${name}\n`), name);
    for (const [, name] of fs
      .readFileSync(path.join(ROOT, 'cmake/image.cmake'), 'utf8')
      .matchAll(/=\.\/node_modules\/([^/]+)/g)) {
      assert(index.includes(`\n${name} ${MANIFEST.devDependencies[name]} (npm)`), name);
    }
    assert.match(index, /^temporal-utils .* \(npm\)/m);
    assert.match(licence('LICENSE'), /The gyre authors/);
    assert.match(licence('nodejs/LICENSE'), /the V8 project authors/);
    assert.match(licence('openssl/LICENSE.txt'), /Apache License/);
    assert.match(licence('libstdcxx/COPYING3'), /GNU GENERAL PUBLIC LICENSE/);
    assert.match(licence('libstdcxx/RUNTIME.LIBRARY.EXCEPTION'), /GCC RUNTIME LIBRARY EXCEPTION/);
    assert.match(licence('undici/LICENSE'), /MIT License/);
  });

  await t.test('is what `make install` installs, beside a Node and over an older gyre', () => {
    const prefix = at('staged/opt/my gyre');
    fs.chmodSync(path.join(prefix, 'bin'), 0o755);
    fs.mkdirSync(path.join(prefix, 'lib/gyre'), { recursive: true });
    fs.chmodSync(path.join(prefix, 'lib'), 0o755);
    for (const name of ['bin/gyre', 'lib/gyre/libold.so']) fs.writeFileSync(path.join(prefix, name), 'old');
    make('install', `DESTDIR=${at('staged')}`, 'PREFIX=/opt/my gyre');
    const { 'bin/node': _, ...installed } = inventory(prefix);
    assert.deepEqual(installed, inventory(home));
    assert.deepEqual(
      new Set(Object.values(installed).map((each) => each.split(' ')[0])),
      new Set(['755', '644', '../../bin/gyre']),
    );
    assert.equal(fs.readFileSync(path.join(prefix, 'bin/node'), 'utf8'), 'theirs');
  });

  run('tar', ['--extract', '--same-permissions', '--file', 'npm.tar'], { cwd: at() });
  const manifest = JSON.parse(fs.readFileSync(at('package/package.json')));
  const launcher = at('package', manifest.bin.gyre);

  await t.test('is in the npm tarball, with no link, script or dependency', () => {
    assert.equal(
      fs.readdirSync(at('package')).sort().join(' '),
      'LICENSE README.md deploy dist docs examples package.json',
    );
    const { 'libexec/gyre/launcher': command, ...packed } = inventory(at('package/dist'));
    assert.deepEqual({ ...packed, 'libexec/gyre/node': '../../bin/gyre' }, inventory(home));
    assert.doesNotMatch(run('tar', ['--list', '--verbose', '--file', at('npm.tar')]), /^[^-d]/m);
    assert.match(command, /^755 /);
    const { name, version, os, cpu, libc } = manifest;
    assert.deepEqual([name, version, os, cpu, libc], ['gyre', process.versions.gyre, ['linux'], ['x64'], ['glibc']]);
    assert.deepEqual(
      Object.keys(manifest).filter((key) => /scripts|dependencies/i.test(key)),
      [],
    );
    assert.deepEqual(fs.readFileSync(at('package', manifest.types)), read('share/gyre/types/index.d.ts'));
  });

  await t.test("has in the npm tarball what its README's links lead to", () => {
    const links = fs.readFileSync(at('package/README.md'), 'utf8').match(/(?<=\]\()[^)#:]+(?=[)#])/g);
    assert.ok(links.includes('docs/deployment.md'));
    assert.deepEqual(
      links.filter((link) => !fs.existsSync(at('package', link))),
      [],
    );
  });

  await t.test("takes the place of the npm package's command, with its arguments and environment", () => {
    fs.symlinkSync(launcher, at('linked'));
    const script =
      'console.log(JSON.stringify([process.pid, process.execPath, process.argv.slice(1), process.env])); process.exit(3)';
    const env = { WORD: 'été' };
    const { pid, status, stdout } = spawnSync(at('linked'), ['-e', script, 'a b', ''], { env });
    assert.deepEqual([status, JSON.parse(stdout)], [3, [pid, at('package/dist/bin/gyre'), ['a b', ''], env]]);
  });

  const skip = spawnSync('unshare', ['-rm', 'true']).status !== 0 && 'needs user namespaces';
  await t.test("is refused by the npm package's command where glibc is missing or old", { skip }, () => {
    const launchAfter = (change) => {
      const script = `${change} && exec "$0" --version`;
      const { status, stderr } = spawnSync('unshare', ['-rm', 'sh', '-c', script, launcher], { cwd: at() });
      return `${status} ${stderr}`;
    };
    assert.match(launchAfter('mount -t tmpfs none /lib64'), /^126 gyre needs glibc 2\.34 or later.* musl/);
    fs.writeFileSync(at('old'), '\0GLIBC_2.2.5\0GLIBC_2.3\0GLIBC_2.4\0');
    assert.match(
      launchAfter('mount --bind old /lib64/ld-linux-x86-64.so.2'),
      /^126 gyre needs glibc 2\.34 .* is older/,
    );
    assert.match(launchAfter('mount -t tmpfs none package/dist/bin'), /^126 gyre's executable is missing/);
  });
});
