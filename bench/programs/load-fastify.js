// A handler with a capacity of 50 requests a second. With BENCH_DELAY, @fastify/under-pressure guards it.

const { setTimeout: sleep } = require('node:timers/promises');
const work = require('./load-work.js');

const { BENCH_DELAY, BENCH_PORT, BENCH_PROTOCOL } = process.env;
const secure = () => ({ https: require('./credentials.js'), http2: BENCH_PROTOCOL === 'http2' });
const app = require('fastify')(BENCH_PROTOCOL === 'http' ? {} : secure());
if (BENCH_DELAY) app.register(require('@fastify/under-pressure'), { maxEventLoopDelay: Number(BENCH_DELAY) });

app.get('/', async () => 'ok');
app.get('/work', async () => {
  work(10);
  await sleep(10);
  work(10);
  return 'ok';
});
app.listen({ port: Number(BENCH_PORT), host: '127.0.0.1' }).then(() => console.log(BENCH_PORT));
