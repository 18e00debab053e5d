// A busy loop sends its small writes in runs. None of that may show.

const assert = require('node:assert/strict');

const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { setImmediate: nextTurn } = require('node:timers/promises');
const { startScript } = require('../../support/script.js');

const CLIENTS = 8;

function server(onMessage) {
  const net = require('node:net');
  let count = 0;
  const listener = net.createServer((socket) => {
    socket.write('hello');
    socket.once('data', () => onMessage(socket, ++count));
  });
  listener.listen(0, '127.0.0.1', () => console.log(`${listener.address().port}`));
}

/** Makes every client's message arrive in one turn of the server's loop. */
async function burst(t, onMessage) {
  const source = `const CLIENTS = ${CLIENTS}; (${server})(${onMessage})`;
  const child = startScript(source, { stdio: ['ignore', 'pipe', 'inherit'] });
  t.after(() => child.kill('SIGKILL'));
  const port = Number(await once(child.stdout, 'data'));
  const clients = Array.from({ length: CLIENTS }, () => net.connect(port, '127.0.0.1'));
  t.after(() => clients.map((client) => client.destroy()));
  await Promise.all(clients.map((client) => once(client, 'data').then(() => client.pause())));
  child.kill('SIGSTOP');
  while (!fs.readFileSync(`/proc/${child.pid}/stat`, 'utf8').includes(') T')) await nextTurn();
  await Promise.all(clients.map((client) => new Promise((sent) => client.write('go', sent))));
  child.kill('SIGCONT');
  return { child, clients };
}

test('writes arrive while a later callback blocks for ever', async (t) => {
  const { clients } = await burst(t, (socket, count) => {
    socket.write('answer');
    if (count === CLIENTS) for (;;);
  });
  const answers = await Promise.all(clients.map(async (client) => `${await once(client.resume(), 'data')}`));
  assert.deepEqual(answers, Array(CLIENTS).fill('answer'));
});

for (const ending of ['process.exit()', 'throw 0', "process.kill(process.pid, 'SIGKILL')", 'socket.destroy()']) {
  test(`writes arrive despite ${ending}`, async (t) => {
    const { clients } = await burst(
      t,
      `(socket, count) => {
        socket.write('answer');
        process.once('uncaughtException', () => process.exit());
        if (count === CLIENTS || ${ending.startsWith('socket')}) ${ending};
      }`,
    );
    assert.deepEqual(await Promise.all(clients.map(text)), Array(CLIENTS).fill('answer'));
  });
}

for (const ending of ['for (;;);', 'process.exit()', "process.kill(process.pid, 'SIGKILL')", 'socket.destroy()']) {
  test(`writes whose callbacks have run arrive despite ${ending}`, async (t) => {
    const { clients } = await burst(
      t,
      `(socket, count) => socket.write('one', () => socket.write('two', () => {
        if (count === CLIENTS || ${ending.startsWith('socket')}) ${ending}
      }))`,
    );
    for (const client of clients) {
      let received = '';
      for await (const chunk of client) {
        received += chunk;
        if (received.length >= 6) break;
      }
      assert.equal(received, 'onetwo');
    }
  });
}

for (const signal of ['SIGTERM', 'SIGINT']) {
  test(`writes arrive despite a ${signal} from outside`, async (t) => {
    const { child, clients } = await burst(t, (socket, count) => {
      socket.write('answer');
      if (count < CLIENTS) return;
      require('node:fs').writeSync(1, 'written');
      for (;;);
    });
    child.stdout.once('data', () => child.kill(signal));
    assert.deepEqual(await once(child, 'exit'), [null, signal]);
    assert.deepEqual(await Promise.all(clients.map(text)), Array(CLIENTS).fill('answer'));
  });
}

test('small and large writes keep their order, and the end comes last', async (t) => {
  const pieces = () => [1, 100, 5000, 3, 4096, 1, 300_000, 7, 4000, 200].map((size, i) => `${i}`.repeat(size));
  const { clients } = await burst(
    t,
    `(socket) => { for (const piece of (${pieces})()) socket.write(piece); socket.end(); }`,
  );
  for (const received of await Promise.all(clients.map(text))) assert(received === pieces().join(''));
});

test('a client that does not read holds a stream of small writes back, and loses none', async (t) => {
  const { child, clients } = await burst(t, (socket) => {
    let count = 1;
    while (socket.write('x'.repeat(1000))) count++;
    socket.end(`${count}`);
    if (!globalThis.reported) console.log('full');
    globalThis.reported = true;
  });
  await once(child.stdout, 'data');
  for (const received of await Promise.all(clients.map(text))) {
    const count = received.slice(received.lastIndexOf('x') + 1);
    assert.equal(received.length - count.length, count * 1000);
  }
});
