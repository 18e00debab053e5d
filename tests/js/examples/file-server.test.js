const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const { test } = require('node:test');
const { setTimeout } = require('node:timers/promises');
const { makeFolder } = require('../support/folder');
const { fetchFrom } = require('../support/http');

async function serveFolder(t, folder) {
  const example = require.resolve('../../../examples/file-server.js');
  const child = spawn(process.execPath, [example, folder], { env: { ...process.env, PORT: '0' } });
  t.after(() => child.kill());
  const [line] = await once(child.stdout, 'data');
  const { hostname, port } = new URL(/http\S+/.exec(line)[0]);
  return { pid: child.pid, target: { host: hostname, port } };
}

test('file-server serves its folder and nothing else', async (t) => {
  const at = makeFolder(t, {
    'site/a é.txt': 'hello',
    'site/inside': { linkTo: 'a é.txt' },
    'site/outside': { linkTo: '../site-private/secret' },
    'site/parent': { linkTo: '..' },
    'site-private/secret': 'secret',
  });
  const server = await serveFolder(t, at('site'));
  for (const path of ['/a%20%C3%A9.txt?query', '/inside'])
    assert.equal((await fetchFrom(server, { path })).body, 'hello');

  const refused = [
    '/../site-private/secret',
    '/%2e%2e/site-private/secret',
    '/..%2fsite-private%2fsecret',
    '/outside',
    '/parent/site-private/secret',
    '/inside%00',
    '/%ff',
    '/',
    '/missing',
  ];
  for (const path of refused) assert.deepEqual([path, (await fetchFrom(server, { path })).statusCode], [path, 404]);
});

test('file-server waits for a slow client, and closes the file when it leaves', async (t) => {
  const file = makeFolder(t, { large: '' })('large');
  fs.truncateSync(file, 2 ** 30);
  const server = await serveFolder(t, `${file}/..`);
  const bytesRead = () => Number(/rchar: (\d+)/.exec(fs.readFileSync(`/proc/${server.pid}/io`, 'utf8'))[1]);
  const isOpen = () =>
    fs
      .readdirSync(`/proc/${server.pid}/fd`)
      .some((fd) => fs.statSync(`/proc/${server.pid}/fd/${fd}`, { throwIfNoEntry: false })?.size === 2 ** 30);

  const [response] = await once(http.get({ ...server.target, path: '/large', agent: false }), 'response');
  for (let before = -1; before !== bytesRead(); await setTimeout(50)) before = bytesRead();
  assert.ok(bytesRead() < 2 ** 27 && isOpen());
  response.destroy();
  while (isOpen()) await setTimeout(5);
});
