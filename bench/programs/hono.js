async function main() {
  const { createAdaptorServer } = await import('@hono/node-server');
  const { Hono } = await import('hono');
  const app = new Hono();
  app.get('/items/:id', (context) => context.json({ id: context.req.param('id'), view: context.req.query('view') }));
  require('./listen.js')(createAdaptorServer(app));
}

main();
