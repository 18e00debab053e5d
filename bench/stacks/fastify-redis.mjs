// Fastify with its logger, a JWT checked through WebCrypto, and a session in Redis.

import Fastify from 'fastify';
import { Redis } from 'ioredis';
import { jwtVerify } from 'jose';
import shared from './shared.js';

const algorithm = { name: 'HMAC', hash: 'SHA-256' };
const key = await crypto.subtle.importKey('raw', Buffer.from(shared.SECRET), algorithm, false, ['verify']);
const redis = new Redis(process.env.REDIS_URL);
await redis.set('session:u-1042', JSON.stringify({ plan: 'team', seats: 12 }));

const app = Fastify({ logger: { file: shared.logFile() } });
app.decorateRequest('user', null);
app.addHook('onRequest', async (request) => {
  request.user = (await jwtVerify(request.headers.authorization.slice('Bearer '.length), key)).payload;
});
app.get('/account', async ({ user }) => ({ user: user.sub, ...JSON.parse(await redis.get(`session:${user.sub}`)) }));
await app.listen({ port: 0, host: '127.0.0.1' });
console.log(`${app.server.address().port}`);
