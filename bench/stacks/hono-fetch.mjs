// A backend for a frontend: it gathers three services' answers.

import { createAdaptorServer } from '@hono/node-server';
import { Hono } from 'hono';
import listen from '../programs/listen.js';
import shared from './shared.js';

async function ask(service) {
  const options = { headers: { Accept: 'application/json' }, signal: AbortSignal.timeout(5000) };
  const response = await fetch(`${shared.UPSTREAM}/${service}`, options);
  if (!response.ok) throw new Error(`${service} answered ${response.status}`);
  return response.json();
}

const app = new Hono();
app.get('/', async (context) => context.json(await Promise.all(['user', 'orders', 'offers'].map(ask))));
listen(createAdaptorServer(app));
