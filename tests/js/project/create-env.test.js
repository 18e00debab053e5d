const assert = require('node:assert/strict');
const { execFile, execFileSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');

const SCRIPT = path.join(__dirname, '../../../tools/create-env');
const NEEDED = ['bash', 'chmod', 'curl', 'dirname', 'cat', 'mkdir', 'mv', 'realpath', 'rm', 'sha256sum'];
const ADVICE = /Install micromamba, mamba or conda, put it on PATH, and run make again/;

const installer = (name) => `#!/bin/sh\necho "${name} ran: $*"\n`;
const checksum = (input) => execFileSync('sha256sum', { input, encoding: 'utf8' });

/** A machine whose PATH has no installer, and a server on loopback that offers `files`. */
async function machine(t, files) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'gyre env ')));
  t.after(() => fs.rmSync(root, { recursive: true }));
  const bin = path.join(root, 'bin');
  fs.mkdirSync(bin);
  const located = execFileSync('bash', ['-c', 'type -P "$@"', 'bash', ...NEEDED], { encoding: 'utf8' });
  for (const tool of located.trim().split('\n')) fs.symlinkSync(tool, path.join(bin, path.basename(tool)));

  const requests = [];
  const server = http.createServer(({ url }, response) => {
    requests.push(url);
    response.statusCode = url in files ? 200 : 404;
    response.end(files[url]);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());

  const prefix = path.join(root, 'tools/env');
  const env = { PATH: bin, HOME: root, MICROMAMBA_URL: `http://127.0.0.1:${server.address().port}/micromamba` };
  const createEnv = () =>
    new Promise((resolve) => {
      execFile(SCRIPT, ['environment.yml', prefix], { env, cwd: root }, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, stdout, stderr }),
      );
    });
  return { bin, prefix, requests, createEnv };
}

test('micromamba is downloaded, verified, run and kept', async (t) => {
  const script = installer('download');
  const files = { '/micromamba': script, '/micromamba.sha256': checksum(script) };
  const { prefix, requests, createEnv } = await machine(t, files);
  const { status, stdout } = await createEnv();
  assert.equal(status, 0);
  assert.ok(
    stdout.includes(`download ran: env create --yes --quiet --prefix ${prefix} --file environment.yml`),
    stdout,
  );
  assert.equal((await createEnv()).status, 0);
  assert.deepEqual(requests, ['/micromamba', '/micromamba.sha256']);
});

const FAILURES = {
  'a missing download': {},
  'a missing checksum': { '/micromamba': installer('download') },
  'an empty checksum': { '/micromamba': installer('download'), '/micromamba.sha256': '' },
  'a wrong checksum': { '/micromamba': installer('download'), '/micromamba.sha256': checksum('other') },
};
for (const [name, files] of Object.entries(FAILURES)) {
  test(`${name} says what to install, and leaves nothing`, async (t) => {
    const { prefix, createEnv } = await machine(t, files);
    const { status, stdout, stderr } = await createEnv();
    assert.deepEqual([status, stdout], [1, '']);
    assert.match(stderr, ADVICE);
    assert.deepEqual(fs.readdirSync(path.dirname(prefix)), []);
  });
}

for (const name of ['micromamba', 'mamba', 'conda']) {
  test(`${name} on PATH is preferred`, async (t) => {
    const { bin, requests, createEnv } = await machine(t, {});
    fs.writeFileSync(path.join(bin, name), installer(name), { mode: 0o755 });
    assert.match((await createEnv()).stdout, new RegExp(`^${name} ran: env create`, 'm'));
    assert.deepEqual(requests, []);
  });
}
