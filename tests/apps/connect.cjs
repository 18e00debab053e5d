// A classic connect stack: access log, basic auth, JSON bodies and cookie sessions.
const assert = require('node:assert/strict');
const http = require('node:http');
const { once } = require('node:events');
const connect = require('connect');
const morgan = require('morgan');
const basicAuth = require('basic-auth');
const bodyParser = require('body-parser');
const session = require('express-session');

const log = [];
const app = connect();
app.use(
  morgan(':remote-addr :remote-user :method :url :status :response-time', {
    stream: { write: (line) => log.push(line.trim()) },
  }),
);
app.use((req, res, next) => {
  const user = basicAuth.parse(req.headers.authorization ?? '');
  if (user?.name === 'ada' && user.pass === 'pässword') return next();
  res.writeHead(401, { 'WWW-Authenticate': 'Basic realm="shop"' }).end('denied');
});
app.use(bodyParser.json({ limit: '4kb' }));
app.use(session({ secret: 'scenario secret', resave: false, saveUninitialized: false }));
app.use('/cart', (req, res) => {
  if (req.method === 'POST') req.session.cart = [...(req.session.cart ?? []), req.body.item];
  res.setHeader('Content-Type', 'application/json');
  res.end(JSON.stringify(req.session.cart ?? []));
});
app.use('/logout', (req, res) => req.session.destroy(() => res.end('bye')));
app.use((err, _req, res, _next) => res.writeHead(err.status ?? 500).end(err.type));

async function main() {
  const server = http.createServer(app).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  let connections = 0;
  server.on('connection', () => connections++);

  async function call(path, { body, headers, auth = 'ada:pässword' } = {}) {
    const req = http.request({
      host: '127.0.0.1',
      port: server.address().port,
      agent,
      path,
      auth,
      method: body ? 'POST' : 'GET',
      headers: { 'content-type': 'application/json', ...headers },
    });
    const [res] = await once(req.end(body), 'response');
    const text = Buffer.concat(await res.toArray()).toString();
    return { status: res.statusCode, headers: res.headers, text };
  }

  const denied = await call('/cart', { auth: 'ada:wrong' });
  assert.equal(denied.status, 401);
  assert.equal(denied.headers['www-authenticate'], 'Basic realm="shop"');

  // The session cookie is added from a hook on writeHead, which end() must call implicitly.
  const first = await call('/cart', { body: '{"item":"tea ☕"}' });
  assert.match(first.headers['set-cookie'][0], /^connect\.sid=s%3A.+HttpOnly/);
  const headers = { cookie: first.headers['set-cookie'][0].split(';')[0] };
  const second = await call('/cart', { body: '{"item":"milk"}', headers });
  assert.deepEqual(JSON.parse(second.text), ['tea ☕', 'milk']);
  assert.equal((await call('/cart')).text, '[]');
  assert.equal((await call('/logout', { headers })).text, 'bye');
  assert.equal((await call('/cart', { headers })).text, '[]');
  assert.equal(connections, 1, 'all requests share one keep-alive connection');

  const broken = await call('/cart', { body: '{"item":' });
  assert.deepEqual([broken.status, broken.text], [400, 'entity.parse.failed']);
  const large = await call('/cart', { body: JSON.stringify({ item: 'x'.repeat(10_000) }) });
  assert.deepEqual([large.status, large.text], [413, 'entity.too.large']);
  const missing = await call('/nowhere');
  assert.equal(missing.status, 404);
  assert.match(missing.text, /Cannot GET \/nowhere/);

  // close() drops the idle keep-alive connection without any help from the client.
  await once(server.close(), 'close');
  assert.equal(log.length, 9);
  assert.match(log[0], /^127\.0\.0\.1 ada GET \/cart 401 \d+\.\d{3}$/);
  assert.match(log[1], /^127\.0\.0\.1 ada POST \/cart 200 \d+\.\d{3}$/);
}

main().then(() => console.log('ok connect'));
