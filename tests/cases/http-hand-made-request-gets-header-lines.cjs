// An IncomingMessage made by hand is given its headers with _addHeaderLines(), as adapters from cloud functions to Express do.
const { IncomingMessage } = require('node:http');
const req = new IncomingMessage({ readable: true });
const lines = ['Host', 'localhost', 'Cookie', 'a=1', 'cookie', 'b=2'];
try {
  req._addHeaderLines(lines, lines.length);
  console.log(JSON.stringify([req.headers, req.rawHeaders, req.headersDistinct]));
} catch (error) {
  console.log('threw', error.message);
}
