const work = require('./load-work.js');

require('./on-cores.js')((request, response) => {
  if (request.url === '/block') work(1000);
  if (request.url !== '/work') return response.end('ok');
  work(10);
  setTimeout(() => response.end('ok'), 50);
});
