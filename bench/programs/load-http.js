// The handlers of bench/load.js. A route's number is milliseconds, unless it says otherwise.

const http = require('node:http');
const work = require('./load-work.js');

const database = { host: '127.0.0.1', port: process.env.BENCH_DATABASE, agent: new http.Agent({ keepAlive: true }) };
const leaked = [];

const answerAfter = (milliseconds, response) => setTimeout(() => response.end('ok'), milliseconds);

const routes = {
  '': (response) => response.end('ok'),
  wait: (response, milliseconds) => answerAfter(milliseconds, response),
  poll: (response, milliseconds) => answerAfter(milliseconds, response),

  compute(response, milliseconds) {
    work(milliseconds);
    response.end('ok');
  },

  work(response) {
    work(10);
    answerAfter(50, response);
  },

  customers(response, _id, url) {
    setTimeout(() => {
      if (url.endsWith('/report')) work(200);
      response.end('ok');
    }, 20);
  },

  query(response) {
    const query = http.get(database, (rows) => rows.resume().on('end', () => response.end('ok')));
    query.on('error', () => response.writeHead(500).end());
  },

  events(response, milliseconds) {
    response.writeHead(200, { 'Content-Type': 'text/event-stream' }).flushHeaders();
    const ticks = setInterval(() => response.write('data: tick\n\n'), 500);
    setTimeout(() => {
      clearInterval(ticks);
      response.end();
    }, milliseconds);
  },

  // Many small objects, as a cache with no bound holds. With its array and its place in the list, each takes 128 bytes.
  leak(response, kilobytes) {
    leaked.push(Array.from({ length: kilobytes * 8 }, (_, id) => ({ id, seen: [id, id, id, id] })));
    answerAfter(20, response);
  },
};

require('./on-cores.js')(({ url }, response) => {
  const [, name, number] = /^\/([a-z]*)\D*(\d*)/.exec(url);
  routes[name](response, Number(number), url);
});
