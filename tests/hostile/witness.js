// Tells what the runtime that runs it makes of raw messages. As a program, it reads a JSON list of them.
// Usage: RUNTIME witness.js requests|responses <MESSAGES

const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { json } = require('node:stream/consumers');

const BEHIND = {
  requests: 'GET /behind HTTP/1.1\r\nHost: a\r\n\r\n',
  responses: 'HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\nbehind',
};

const closed = (emitter) => new Promise((resolve) => emitter.on('error', () => {}).on('close', resolve));

async function send(socket, pieces) {
  for (const piece of pieces) {
    socket.write(piece);
    await new Promise(setImmediate);
  }
  socket.end();
}

/** Notes a message's head at once, and its body when that is whole. */
function note(message, head, notes) {
  const entry = { head, headers: message.rawHeaders };
  notes.push(entry);
  let body = '';
  message.setEncoding('latin1').on('error', () => {});
  message.on('data', (piece) => {
    body += piece;
  });
  return message.on('end', () => Object.assign(entry, { body }));
}

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { host: '127.0.0.1', port: server.address().port };
}

/** Sends each list of pieces on a connection of its own. Yields what the handler saw, and the answer. */
async function* requests(connections) {
  let notes;
  const server = http.createServer((request, response) => {
    note(request, `${request.method} ${request.url}`, notes).on('end', () => response.end());
  });
  const target = await listen(server);
  try {
    for (const pieces of connections) {
      notes = [];
      const client = net.connect({ ...target, noDelay: true });
      let answer = '';
      client.on('data', (bytes) => {
        answer += bytes;
      });
      await Promise.all([closed(client), send(client, pieces)]);
      yield { notes, answer };
    }
  } finally {
    server.close();
  }
}

/** Answers a request with each list of pieces. Yields what the client saw, and its errors. */
async function* responses(connections) {
  const server = net.createServer({ noDelay: true });
  const target = await listen(server);
  const agent = new http.Agent({ keepAlive: true });
  try {
    for (const pieces of connections) {
      const [notes, errors] = [[], []];
      const request = http.get({ ...target, agent }, (response) => note(response, `${response.statusCode}`, notes));
      const ended = closed(request.on('error', ({ code }) => errors.push(code)));
      const [socket] = await once(server, 'connection');
      await Promise.all([ended, closed(socket.once('data', () => send(socket, pieces)))]);
      yield { notes, errors };
    }
  } finally {
    server.close();
  }
}

async function main(kind) {
  const connections = (await json(process.stdin)).map((text) => [Buffer.from(text, 'latin1')]);
  const results = await Array.fromAsync({ requests, responses }[kind](connections), ({ notes }) => notes);
  console.log(JSON.stringify(results));
}

if (require.main === module) main(process.argv[2]);

module.exports = { BEHIND, requests, responses };
