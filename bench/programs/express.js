const http = require('node:http');
const app = require('express')();

app.get('/', (_request, response) => response.json({ hello: 'world' }));
require('./listen.js')(http.createServer(app));
