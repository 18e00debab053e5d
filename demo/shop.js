// An ordinary Express application, which knows nothing of gyre.

const http = require('node:http');
const { json } = require('node:stream/consumers');
const express = require('express');

const database = { host: '127.0.0.1', port: process.env.DATABASE_PORT, agent: new http.Agent({ keepAlive: true }) };
const query = () => new Promise((resolve, reject) => http.get(database, resolve).on('error', reject)).then(json);

// It takes 200 ms on any machine, and nothing else runs meanwhile.
function renderReport(customer) {
  let total = 0;
  for (const end = Date.now() + 200; Date.now() < end; ) total += Math.sqrt(total + 1);
  return { customer, total };
}

const app = express();
app.get('/', (_request, response) => response.send('Welcome'));
app.get('/customers/:id', async (request, response) => {
  response.json({ customer: request.params.id, orders: await query() });
});
app.get('/customers/:id/report', async (request, response) => {
  await query();
  response.json(renderReport(request.params.id));
});

const server = app.listen(process.env.PORT ?? 0, '127.0.0.1', (error) => {
  if (error) throw error;
  console.log(`${server.address().port}`);
});
