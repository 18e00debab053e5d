const http = require('node:http');
const express = require('express');
const priceOrder = require('./orders.js');

const app = express();
app.post('/orders', express.json(), async (request, response) => {
  response.json(await priceOrder(request.body, request.query.currency));
});
require('./listen.js')(http.createServer(app));
