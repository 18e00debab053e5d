// An Express 5 site: router, static files, compression, signed cookies, uploads, errors.
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const fs = require('node:fs');
const http = require('node:http');
const os = require('node:os');
const path = require('node:path');
const zlib = require('node:zlib');
const { once } = require('node:events');
const express = require('express');
const compression = require('compression');
const cookieParser = require('cookie-parser');
const multer = require('multer');

const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'express-'));
process.on('exit', () => fs.rmSync(dir, { recursive: true, force: true }));
const report = Array.from({ length: 20_000 }, (_, i) => `line ${i}\n`).join('');
fs.writeFileSync(path.join(dir, 'report.txt'), report);
const sha256 = (data) => crypto.createHash('sha256').update(data).digest('hex');

const upload = multer({ dest: path.join(dir, 'uploads'), limits: { fileSize: 1 << 20 } });
const api = express.Router();
let finishEvents;
api.get('/users/:id', (req, res) => res.json({ id: req.params.id, tag: req.query.tag, ip: req.ip }));
api.get('/login', (_req, res) =>
  res.cookie('user', 'ada', { signed: true }).cookie('theme', 'dark').redirect('/api/me'),
);
api.get('/me', (req, res) => res.send(`${req.signedCookies.user}/${req.cookies.theme}`));
api.get('/fail', async () => {
  throw Object.assign(new Error('no stock'), { status: 409 });
});
api.get('/events', (_req, res) => {
  res.type('text/plain').write('first');
  res.flush();
  finishEvents = () => res.end('last');
});
api.post('/upload', upload.single('file'), (req, res) =>
  res.json({
    title: req.body.title,
    name: req.file.originalname,
    sum: sha256(fs.readFileSync(req.file.path)),
  }),
);
const app = express().use(compression(), cookieParser('scenario secret'));
app.use('/api', api).use('/static', express.static(dir));
app.use((err, _req, res, _next) => res.status(err.status ?? 400).json({ error: err.code ?? err.message }));

async function main() {
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const base = `http://127.0.0.1:${server.address().port}`;
  const open = async (url, headers) => (await once(http.get(base + url, { headers }), 'response'))[0];
  async function get(url, headers) {
    const res = await open(url, headers);
    return { status: res.statusCode, headers: res.headers, body: Buffer.concat(await res.toArray()) };
  }

  const user = await get('/api/users/z%C3%BC?tag=a&tag=b');
  assert.deepEqual(JSON.parse(user.body), { id: 'zü', tag: ['a', 'b'], ip: '127.0.0.1' });
  const failed = await get('/api/fail');
  assert.deepEqual([failed.status, JSON.parse(failed.body)], [409, { error: 'no stock' }]);

  const login = await get('/api/login');
  assert.deepEqual([login.status, login.headers.location], [302, '/api/me']);
  const cookie = login.headers['set-cookie'].map((c) => c.split(';')[0]).join('; ');
  assert.equal(String((await get('/api/me', { cookie })).body), 'ada/dark');

  const file = await get('/static/report.txt');
  assert.equal(String(file.body), report);
  const cached = await get('/static/report.txt', { 'if-none-match': file.headers.etag });
  assert.deepEqual([cached.status, cached.body.length], [304, 0]);
  const part = await get('/static/report.txt', { range: 'bytes=70000-70099' });
  assert.deepEqual([part.status, String(part.body)], [206, report.slice(70_000, 70_100)]);
  assert.equal(part.headers['content-range'], `bytes 70000-70099/${report.length}`);
  assert.equal((await get('/static/absent.txt')).status, 404);

  for (const [encoding, decode] of [
    ['gzip', zlib.gunzipSync],
    ['br', zlib.brotliDecompressSync],
  ]) {
    const res = await get('/static/report.txt', { 'accept-encoding': encoding });
    assert.equal(res.headers['content-encoding'], encoding);
    assert.equal(String(decode(res.body)), report);
  }

  // A flushed, compressed chunk reaches the client while the response is still open.
  const events = (await open('/api/events', { 'accept-encoding': 'gzip' })).pipe(zlib.createGunzip());
  const chunks = [];
  for await (const chunk of events) if (chunks.push(String(chunk)) === 1) finishEvents();
  assert.deepEqual(chunks, ['first', 'last']);

  async function send(bytes) {
    const body = new FormData();
    body.set('title', 'Größe');
    body.set('file', new Blob([bytes]), 'photo.bin');
    return (await fetch(`${base}/api/upload`, { method: 'POST', body })).json();
  }
  const photo = crypto.randomBytes(600_000);
  assert.deepEqual(await send(photo), { title: 'Größe', name: 'photo.bin', sum: sha256(photo) });
  assert.deepEqual(await send(Buffer.alloc(2 << 20)), { error: 'LIMIT_FILE_SIZE' });

  await once(server.close(), 'close');
}

main().then(() => console.log('ok express'));
