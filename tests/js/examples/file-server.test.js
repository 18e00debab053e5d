const assert = require('node:assert/strict');

const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const { test } = require('node:test');
const { setTimeout } = require('node:timers/promises');
const { startExample } = require('../support/example');
const { makeFolder } = require('../support/folder');
const { fetchFrom } = require('../support/http');

const serveFolder = (t, folder) => startExample(t, 'file-server.js', { args: [folder] });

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
