const http = require('node:http');
const express = require('express');

const app = express();
for (let step = 1; step <= 8; step++) {
  app.use(async (request, response, next) => {
    response.locals.steps = await Promise.resolve(step);
    response.set(`X-Step-${step}`, request.get('host'));
    next();
  });
}
const shop = express.Router();
shop.get('/items/:id', async (request, response) => {
  await new Promise(setImmediate);
  response.json({ id: request.params.id, steps: response.locals.steps });
});
require('./listen.js')(http.createServer(app.use('/shop', shop)));
