const http = require('node:http');
const app = require('express')();
const rows = require('./catalogue.js')(60);

app.use(require('compression')());
app.get('/', (_request, response) => response.json(rows));
require('./listen.js')(http.createServer(app));
