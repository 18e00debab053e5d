// Owns a port and hands it to any process that asks, so that servers can be added or replaced while it is live.
//
//   gyre parent.js ./port.sock
//   gyre server.js ./port.sock     (in other terminals, as many as you like)

const net = require('node:net');

const [socketPath = 'port.sock'] = process.argv.slice(2);

// Bound but never accepted from here: every connection goes to one of the servers.
const port = new net.BoundSocket({ host: '127.0.0.1', port: Number(process.env.PORT ?? 8000) });
let servers = 0;

const office = net.createServer((socket) => {
  socket.on('error', (error) => console.error(`A server went away: ${error.code}`));
  socket.write(JSON.stringify({ name: `server ${++servers}` }), 'utf8', port.fd());
  socket.end();
});

// Whoever can connect gets the port, so the socket's file is for this user alone.
process.umask(0o077);
office.listen(socketPath, () => console.log(`Holding http://127.0.0.1:${port.address().port}/`));

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => office.close());
