// The application that the tracers observe. Its entry point loads the packages, in one module system or the other.

const fs = require('node:fs');
const path = require('node:path');

module.exports = function serve({ express, pg, Redis, pino, http }) {
  const [pool, redis, log, app] = [new pg.Pool(), new Redis(process.env.REDIS_URL), pino(), express()];
  app.use(express.json());
  app.post('/users/:id', async function handleUser(req, res) {
    await pool.query('SELECT $1::int AS n', [req.params.id]);
    await redis.set('k', 'v');
    await (await fetch(`${process.env.UPSTREAM}/by-fetch`)).text();
    await new Promise((resolve) => http.get(`${process.env.UPSTREAM}/by-http`, (m) => m.resume().on('end', resolve)));
    log.info('handled');
    // Work for the profilers and the garbage collector to see.
    let junk = [];
    for (const end = Date.now() + 100; Date.now() < end; ) junk = Array.from({ length: 50_000 }, (_, i) => ({ i }));
    res.json({ n: junk.length });
  });
  app.get('/boom', function failing() {
    const orderId = 42;
    throw new Error(`boom ${orderId}`);
  });
  // These two trust their input on purpose, for a tracer to catch.
  app.get('/search', async (req, res) => res.json((await pool.query(`SELECT 1 WHERE 'a' = '${req.query.name}'`)).rows));
  app.get('/file', (req, res) => res.send(fs.readFileSync(`${__dirname}${path.sep}${req.query.name}`)));
  globalThis.Sentry?.setupExpressErrorHandler?.(app);

  const server = app.listen(0, '127.0.0.1', () => process.send(server.address().port));
  process.on('message', async () => {
    await globalThis.Sentry?.close(10_000);
    process.exit(0);
  });
};
