// The whole stacks, each with its request and answer, as in ../workloads.js.
//
//   short      its title in the plot
//   service    the database that it needs
//   audience   a program that connects to the server and stays

const { createHmac } = require('node:crypto');
const { SECRET } = require('./shared.js');

const claims = [
  { alg: 'HS256', typ: 'JWT' },
  { sub: 'u-1042', scope: 'orders', iat: 1_700_000_000 },
];
const signed = claims.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
const Authorization = `Bearer ${signed}.${createHmac('sha256', SECRET).update(signed).digest('base64url')}`;
const JSON_BODY = { 'Content-Type': 'application/json' };

/** A gRPC message whose one field is a short text. */
const grpcMessage = (text) => `${String.fromCharCode(0, 0, 0, 0, text.length + 2, 0x0a, text.length)}${text}`;

module.exports = {
  'express-postgres': {
    title: 'Express with helmet, cors, cookies, a JWT, pino-http, zod and PostgreSQL',
    short: 'Express, PostgreSQL',
    program: 'express-postgres.js',
    service: 'postgres',
    path: '/orders',
    headers: { ...JSON_BODY, Authorization, Origin: 'https://shop.example', Cookie: 'theme=dark; consent=essential' },
    body: JSON.stringify({ customer: 'c-1042', items: [1, 2, 3].map((id) => ({ id, count: 2 })) }),
    expected: /^\{"user":"u-1042","theme":"dark","total":1200,.*"Product 3"/,
  },
  'fastify-redis': {
    title: 'Fastify with its logger, jose (WebCrypto) and Redis',
    short: 'Fastify, Redis',
    program: 'fastify-redis.mjs',
    service: 'redis',
    path: '/account',
    headers: { Authorization },
    expected: '{"user":"u-1042","plan":"team","seats":12}',
  },
  'hono-fetch': {
    title: 'Hono, three `fetch` calls with `AbortSignal.timeout`',
    short: 'Hono, fetch',
    program: 'hono-fetch.mjs',
    expected: '[{"from":"/user"},{"from":"/orders"},{"from":"/offers"}]',
  },
  react: {
    title: 'React to a web stream, through two transforms and a `Response`',
    short: 'React, web streams',
    program: 'react-stream.mjs',
    expected: /app\.js.*Item 49.*147 €.*<!-- done -->$/,
  },
  graphql: {
    title: 'GraphQL Yoga',
    short: 'GraphQL Yoga',
    program: 'graphql.mjs',
    path: '/graphql',
    headers: JSON_BODY,
    body: JSON.stringify({ query: '{ posts(first: 10) { id title author { name } } }' }),
    expected: /"title":"Post 9","author":\{"name":"Author 9"\}/,
  },
  nest: {
    title: 'NestJS with a guard, an interceptor and `AsyncLocalStorage`',
    short: 'NestJS',
    program: 'nest.mjs',
    path: '/items/42',
    headers: { 'X-Tenant': 'acme', 'X-Key': 'open' },
    expected: '{"data":{"id":42,"tenant":"acme"}}',
  },
  next: {
    title: 'Next.js standalone, a dynamic page of 50 rows',
    short: 'Next.js',
    program: 'next.js',
    path: '/?q=row',
    expected: /<li>row 49<\/li>/,
    stretch: 2,
  },
  traced: {
    title: 'Express traced by OpenTelemetry',
    short: 'Express, OpenTelemetry',
    program: 'traced.js',
    path: '/items/42',
    expected: '{"id":"42","isTraced":true}',
  },
  broadcast: {
    title: 'Socket.IO, a broadcast to 20 clients',
    short: 'Socket.IO',
    program: 'broadcast.js',
    audience: 'audience.js',
    expected: '20',
  },
  grpc: {
    title: 'gRPC, a unary call',
    short: 'gRPC',
    program: 'grpc.js',
    client: 'http2',
    path: '/Greeter/Greet',
    headers: { 'content-type': 'application/grpc', te: 'trailers' },
    body: grpcMessage('world'),
    expected: grpcMessage('Hello, world'),
  },
  relay: {
    title: 'A relay of 20 server-sent events',
    short: 'Server-sent events',
    program: 'relay.js',
    expected: Array.from({ length: 20 }, (_, i) => `data: word ${i}\n\n`).join(''),
  },
};
