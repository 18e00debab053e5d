// An API as it is deployed: security headers, CORS, cookies, a JWT, a log line, validation and a query.

const { createSecretKey } = require('node:crypto');
const http = require('node:http');
const express = require('express');
const jwt = require('jsonwebtoken');
const { Pool } = require('pg');
const pino = require('pino');
const { z } = require('zod');
const { logFile, SECRET } = require('./shared.js');

const key = createSecretKey(Buffer.from(SECRET));
const pool = new Pool({ max: 10 });
const Order = z.object({ customer: z.string(), items: z.array(z.object({ id: z.int(), count: z.int().positive() })) });
const PRICES = "SELECT id, 'Product ' || id AS name, id * 100 AS cents FROM unnest($1::int[]) AS id";

const app = express();
app.use(require('helmet')(), require('cors')(), require('cookie-parser')(), express.json());
app.use(require('pino-http')({ logger: pino(pino.destination(logFile())) }));
app.use((request, _response, next) => {
  request.user = jwt.verify(request.get('Authorization').slice('Bearer '.length), key);
  next();
});
app.post('/orders', async (request, response) => {
  const { items } = Order.parse(request.body);
  const { rows } = await pool.query(PRICES, [items.map(({ id }) => id)]);
  const total = rows.reduce((sum, { cents }, i) => sum + cents * items[i].count, 0);
  response.json({ user: request.user.sub, theme: request.cookies.theme, total, products: rows });
});
require('../programs/listen.js')(http.createServer(app));
