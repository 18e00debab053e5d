// Asks parent.js for its port and serves on it. SIGTERM lets the requests under way finish.

const http = require('node:http');
const net = require('node:net');

const [socketPath = 'port.sock'] = process.argv.slice(2);
const parent = net.connect(socketPath);
let settings;

parent.on('data', (data) => {
  settings = JSON.parse(data);
});

parent.on('fd', (fd) => {
  const server = http.createServer((_request, response) => response.end(`Hello from ${settings.name}\n`));
  server.listenFD(fd, () => console.log(`Serving as ${settings.name}`));
  process.once('SIGTERM', () => server.close());
});
