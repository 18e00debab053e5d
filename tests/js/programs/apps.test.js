// Each program in tests/apps drives real packages from npm, checks them, and ends by printing "ok NAME".
// A line "// needs: redis" or "// needs: postgres" gets it a server.

const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { promisify } = require('node:util');
const services = require('../support/services.js');

const folder = path.join(__dirname, '../../apps');

for (const file of fs.readdirSync(folder)) {
  const { name } = path.parse(file);
  test(name, async (t) => {
    const program = path.join(folder, file);
    const env = { ...process.env, NO_COLOR: '1' };
    for (const [, service] of fs.readFileSync(program, 'utf8').matchAll(/^\/\/ needs: (\w+)/gm)) {
      Object.assign(env, await services[service](t));
    }
    const { stdout } = await promisify(execFile)(process.execPath, [program], { env, timeout: 90_000 });
    assert.equal(stdout.trimEnd().split('\n').at(-1), `ok ${name}`);
  });
}
