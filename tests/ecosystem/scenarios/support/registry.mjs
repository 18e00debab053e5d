// A registry on loopback with one package, and a project that depends on it, for package managers to install.

import { execFile, execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import { promisify } from 'node:util';

const dir = fs.mkdtempSync(`${os.tmpdir()}/pm-`);
process.on('exit', () => fs.rmSync(dir, { recursive: true }));
fs.mkdirSync(`${dir}/package`);
fs.mkdirSync(`${dir}/app`);
fs.writeFileSync(`${dir}/package/package.json`, JSON.stringify({ name: 'answer', version: '1.0.0' }));
fs.writeFileSync(`${dir}/package/index.js`, 'exports.n = 42;');
const tarball = execSync('tar cz package', { cwd: dir }),
  hash = (a, e) => createHash(a).update(tarball).digest(e);
export const server = http
  .createServer((req, res) =>
    req.url.endsWith('.tgz')
      ? res.end(tarball)
      : req.url !== '/answer'
        ? res.writeHead(404).end()
        : res.setHeader('content-type', 'application/json').end(
            JSON.stringify({
              name: 'answer',
              'dist-tags': { latest: '1.0.0' },
              time: { '1.0.0': '2020-01-01T00:00:00Z' },
              versions: {
                '1.0.0': {
                  name: 'answer',
                  version: '1.0.0',
                  dist: {
                    tarball: `${registry}/answer/-/answer-1.0.0.tgz`,
                    shasum: hash('sha1', 'hex'),
                    integrity: `sha512-${hash('sha512', 'base64')}`,
                  },
                },
              },
            }),
          ),
  )
  .listen(0, '127.0.0.1')
  .unref();
await once(server, 'listening');
export const registry = `http://127.0.0.1:${server.address().port}`;
fs.writeFileSync(
  `${dir}/app/package.json`,
  JSON.stringify({
    name: 'app',
    private: true,
    dependencies: { answer: '1.0.0' },
    scripts: { cjs: 'node a.cjs', esm: 'node a.mjs' },
  }),
);
fs.writeFileSync(`${dir}/app/a.cjs`, `console.log("got", require("answer").n);`);
fs.writeFileSync(`${dir}/app/a.mjs`, `import { n } from "answer"; console.log("got", n);`);
fs.writeFileSync(`${dir}/app/.npmrc`, `registry=${registry}\nupdate-notifier=false\n`);
export const env = {
  PATH: `${process.execPath.replace(/\/[^/]+$/, '')}:${process.env.PATH}`,
  HOME: dir,
  CI: '',
  DO_NOT_TRACK: 1,
  pnpm_config_update_notifier: false,
};
export const run = async (bin, ...args) =>
  (
    await promisify(execFile)(process.execPath, [`${import.meta.dirname}/../node_modules/${bin}`, ...args], {
      cwd: `${dir}/app`,
      env,
    })
  ).stdout;
