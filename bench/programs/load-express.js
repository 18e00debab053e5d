// Every request waits 20 ms for PostgreSQL, and a report then computes for 200 ms.

const express = require('express');
const { Pool } = require('pg');
const work = require('./load-work.js');

const pool = new Pool({ max: 20 });
const findCustomer = async (id) => (await pool.query('SELECT $1::int AS id, pg_sleep(0.02)', [id])).rows[0];

const app = express();
app.get('/', async (_request, response) => response.json((await pool.query('SELECT 1 AS up')).rows[0]));
app.get('/customers/:id', async (request, response) => response.json(await findCustomer(request.params.id)));
app.get('/customers/:id/report', async (request, response) => {
  const customer = await findCustomer(request.params.id);
  work(200);
  response.json(customer);
});
require('./on-cores.js')(app);
