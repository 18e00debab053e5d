const http = require('node:http');
const rows = require('./catalogue.js')(600);

require('./listen.js')(http.createServer((_request, response) => response.end(JSON.stringify(rows))));
