// A connection that moves to another loop is the same connection, and one that would not be stays.

const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { until } = require('../../support/serving.js');
const { Line, supervise } = require('../../support/supervised.js');

const ROUTES = `const route = (request, response) => {
  if (request.url === "/stay") request.socket.stays = true;
  if (request.url === "/block") blockUntil("go");
  if (request.url === "/crash") null.x;
  response.setHeader("content-length", String(process.pid).length).end(String(process.pid));
};`;
const from = (name) => `require(${JSON.stringify(require.resolve(name))})`;

/** Returns two connections to the same loop, once both loops serve. The first stays there, and is for block(). */
async function twoOnOneLoop(app, firstPath = '/') {
  const [{ value: port }] = await app.said('http', 2);
  const byPid = new Map();
  for (;;) {
    const line = new Line(port);
    line.pid = await line.get();
    byPid.set(line.pid, [...(byPid.get(line.pid) ?? []), line]);
    const pair = [...byPid.values()].find((lines) => lines.length >= 2);
    if (!pair || byPid.size < 2) continue;
    // On a busy machine, any request may be taken over, unless its socket has something stored on it.
    const pids = [await pair[0].get('/stay'), await pair[1].get(firstPath)];
    if (pids[0] !== pids[1]) return twoOnOneLoop(app, firstPath);
    pair[1].pid = pids[1];
    return pair;
  }
}

async function block(app, line) {
  await line.send('/block');
  await app.said('blocked');
}

describe('moving', { concurrency: true }, () => {
  for (const [what, handler] of Object.entries({
    'a property': 'request.socket.user = "ann"; route(request, response)',
    'a symbol, after end()': 'route(request, response); request.socket[Symbol.for("user")] = { name: "ann" }',
    'an address':
      'Object.defineProperty(request.socket, "remoteAddress", { get: () => "x" }); route(request, response)',
  })) {
    test(`a connection on whose socket the application has stored ${what} waits for its loop`, async (t) => {
      const source = `${ROUTES} serveHttp((request, response) => {
        if (request.url === "/login") { ${handler} } else route(request, response);
      })`;
      const app = supervise(t, ['--loops=2'], source);
      const [blocking, user] = await twoOnOneLoop(app, '/login');
      await block(app, blocking);
      const answer = user.get();
      await sleep(300);
      app.touch('go');
      assert.equal(await answer, user.pid);
    });
  }

  test('a login that is stored some time after its response keeps the connection too', async (t) => {
    const source = `${ROUTES} serveHttp((request, response) => {
      route(request, response);
      const { socket } = request;
      // The wait after the login is for the first look at idle connections, which is at most 500 ms away.
      if (request.url === "/login") setImmediate(() => ((socket.user = "ann"), setTimeout(say, 550, "stored", socket.remotePort)));
    }, { keepAliveTimeout: 60000 })`;
    const app = supervise(t, ['--loops=2'], source);
    const [blocking, user] = await twoOnOneLoop(app, '/login');
    await until(() => app.events('stored').some(({ value }) => value === user.socket.localPort));
    await block(app, blocking);
    const answer = user.get();
    await sleep(300);
    app.touch('go');
    assert.equal(await answer, user.pid);
  });

  for (const [name, source] of Object.entries({
    'Express and its middleware': `serveHttp(${from('express')}()
      .use(${from('morgan')}("combined", { stream: { write() {} } }), ${from('compression')}())
      .use(${from('express-session')}({ secret: "s", resave: false, saveUninitialized: false }))
      .use((request, response) => (request.setTimeout(60000), request.ip, route(request, response))))`,
    'Fastify with a timeout hook': `const app = ${from('fastify')}().addHook("onTimeout", async () => {});
      app.get("/*", (request, reply) => void route(request.raw, reply.raw));
      app.listen({ port: 0, host: "127.0.0.1" }, () => say("http", app.server.address().port))`,
    'a tracer that wraps methods': `serveHttp(route).on("connection", (socket) => {
      const { emit } = socket;
      socket.emit = function (...args) { return emit.apply(this, args); };
      socket.setMaxListeners(20);
    })`,
  })) {
    test(`${name} store nothing that keeps a connection from moving`, async (t) => {
      const app = supervise(t, ['--loops=2'], ROUTES + source);
      const [blocking, other] = await twoOnOneLoop(app);
      await block(app, blocking);
      assert.match(await other.get(), new RegExp(`^(?!${other.pid}$)\\d+$`));
    });
  }

  test('the loop that it has left still knows its address', async (t) => {
    const source = `${ROUTES} let kept; serveHttp((request, response) => {
      if (request.url === "/keep") kept = request;
      route(request, response);
      if (request.url === "/block") {
        say("ends", [kept.socket.remotePort, kept.socket.localAddress]);
        setTimeout(() => say("later", kept.socket.remoteAddress), 50);
      }
    })`;
    const app = supervise(t, ['--loops=2'], source);
    const [blocking, other] = await twoOnOneLoop(app, '/keep');
    await block(app, blocking);
    await other.get();
    app.touch('go');
    assert.deepEqual((await app.said('ends'))[0].value, [other.socket.localPort, '127.0.0.1']);
    assert.equal((await app.said('later'))[0].value, '127.0.0.1');
  });

  test('its requests go on counting towards maxRequestsPerSocket', async (t) => {
    const app = supervise(t, ['--loops=1'], `${ROUTES} serveHttp(route, { maxRequestsPerSocket: 3 })`);
    const [{ value: port }] = await app.said('http');
    const line = new Line(port);
    await line.get();
    await line.get();
    await new Line(port).get('/crash');
    await line.send('/');
    assert.match((await line.next()).head, /^HTTP\/1.1 200[\s\S]*connection: close/i);
  });

  test('it is closed by keepAliveTimeout, and not refused as a new connection that is silent', async (t) => {
    const source = (settings) => `${ROUTES} serveHttp(route, { connectionsCheckingInterval: 20, ...${settings} })`;
    const app = supervise(t, ['--loops=1'], source('{}'));
    const [{ value: port }] = await app.said('http');
    const line = new Line(port);
    await line.get();
    app.reload(source('{ keepAliveTimeout: 1500, keepAliveTimeoutBuffer: 0, headersTimeout: 50 }'));
    await until(() => line.socket.closed);
    assert.equal(line.received, '');
  });

  test('a login ends with Connection: close in a reload, and only a crash hands its connection on', async (t) => {
    const source = `${ROUTES} serveHttp((request, response) => ((request.socket.user = 1), route(request, response)))`;
    const app = supervise(t, ['--loops=1'], source);
    const [{ value: port }] = await app.said('http');
    const line = new Line(port);
    await line.get();
    await new Line(port).get('/crash');
    const pid = await line.get();
    assert.match(pid, /^\d+$/);
    app.reload();
    await until(async () => {
      await line.send('/');
      const { head, body } = await line.next();
      assert.equal(body, pid);
      return /connection: close/i.test(head);
    });
  });
});
