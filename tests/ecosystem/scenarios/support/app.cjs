require('./serve.cjs')({
  express: require('express'),
  pg: require('pg'),
  Redis: require('ioredis'),
  pino: require('pino'),
  http: require('node:http'),
});
