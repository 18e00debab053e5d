// Passes each line that a guest sends to all the others. Join with: nc 127.0.0.1 8000
const net = require('node:net');

const LONGEST_LINE = 4096;
const MOST_UNSENT = 1024 * 1024;
const guests = new Set();
let arrivals = 0;

function tellOthers(sender, line) {
  for (const guest of guests) {
    // A guest who has stopped reading must not fill the server's memory.
    if (guest.writableLength > MOST_UNSENT) guest.destroy();
    else if (guest !== sender && guest.writable) guest.write(`${line}\n`);
  }
}

const server = net.createServer((socket) => {
  const name = `guest${++arrivals}`;
  let unfinished = '';
  guests.add(socket);
  socket.write(`Welcome, ${name}\n`);
  tellOthers(socket, `${name} joined`);

  socket.setEncoding('utf8').on('data', (text) => {
    const lines = (unfinished + text).split('\n');
    unfinished = lines.pop();
    // Control characters would act on the other guests' terminals.
    for (const line of lines) tellOthers(socket, `${name}: ${line.replace(/\p{Cc}/gu, '')}`);
    if (unfinished.length > LONGEST_LINE) socket.destroy();
  });
  socket.on('error', (error) => console.error(`${name}: ${error.message}`));
  socket.on('close', () => {
    guests.delete(socket);
    tellOthers(socket, `${name} left`);
  });
});

server.listen(process.env.PORT ?? 8000, '127.0.0.1', () => {
  console.log(`Listening on tcp://127.0.0.1:${server.address().port}`);
});
