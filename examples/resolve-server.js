// Answers at once with a first line, and then with the addresses of the name in the URL:
// curl -N http://127.0.0.1:8000/example.org
const dns = require('node:dns/promises');
const http = require('node:http');

if (process.env.DNS_SERVER) dns.setServers([process.env.DNS_SERVER]);

const server = http.createServer(async (request, response) => {
  const [name] = request.url.slice(1).split('?');
  response.writeHead(200, { 'Content-Type': 'text/plain; charset=utf-8', 'X-Content-Type-Options': 'nosniff' });
  response.write(`Resolving ${name}\n`);
  const lines = await dns.resolve4(name).catch((error) => [`Failed: ${error.code}`]);
  response.end(`${lines.join('\n')}\n`);
});

server.listen(process.env.PORT ?? 8000, '127.0.0.1', () => {
  console.log(`Listening on http://127.0.0.1:${server.address().port}/`);
});
