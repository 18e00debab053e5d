// A parent reads whatever bytes its child writes to the IPC channel.

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { test } = require('node:test');
const v8 = require('node:v8');
const { seededRandom } = require('../../support/random');

// One of the commands below makes the parent warn.
process.removeAllListeners('warning');

const MESSAGES = [{ text: 'é€😀\n', list: [1, [2.5, null]] }, 'plain', 7, { cmd: 'own', more: {} }];
// The runtime's own, out of turn or with parts that make no sense.
const COMMANDS = ['NODE_HANDLE', 'NODE_HANDLE_ACK', 'NODE_HANDLE_NACK', 'NODE_CLUSTER'].flatMap((cmd) => [
  { cmd },
  { cmd, type: 'net.Socket', loan: {}, msg: null },
]);

const ENCODERS = {
  json: (message) => Buffer.from(`${JSON.stringify(message)}\n`),
  advanced(message) {
    const body = v8.serialize(message);
    return Buffer.concat([Buffer.from(Uint32Array.of(body.length).buffer).reverse(), body]);
  },
};

/** Has `cat` write the pieces to the channel, and returns the messages and errors that come of them. */
async function receive(serialization, pieces) {
  const child = spawn('sh', ['-c', 'exec cat >&3'], { stdio: ['pipe', 'ignore', 'ignore', 'ipc'], serialization });
  const seen = { messages: [], errors: [] };
  child.on('message', (message) => seen.messages.push(message)).on('error', ({ code }) => seen.errors.push(code));
  const closed = new Promise((resolve) => child.on('close', resolve));
  child.stdin.on('error', () => {});
  for (const piece of pieces) {
    child.stdin.write(piece);
    if (pieces.length > 1) await new Promise((resolve) => setTimeout(resolve, 1));
  }
  child.stdin.end();
  await closed;
  return seen;
}

for (const [serialization, encode] of Object.entries(ENCODERS)) {
  const good = Buffer.concat(MESSAGES.map(encode));

  test(`${serialization} messages that come a byte at a time are the same`, async () => {
    const pieces = Array.from(good, (byte) => Buffer.of(byte));
    assert.deepEqual(await receive(serialization, pieces), { messages: MESSAGES, errors: [] });
  });

  test(`damaged ${serialization} messages are an error of that child, and lose none before them`, async () => {
    const below = seededRandom(3);
    let failures = 0;
    for (let round = 0; round < 40; round++) {
      const damaged = Buffer.concat([encode(COMMANDS[below(COMMANDS.length)]), good]);
      for (let flips = below(4); flips > 0; flips--) damaged[below(damaged.length)] = below(256);
      const { messages, errors } = await receive(serialization, [Buffer.concat([good, damaged])]);
      assert.deepEqual(messages.slice(0, MESSAGES.length), MESSAGES);
      assert.match(errors.join(), /^(ERR_IPC_INVALID_MESSAGE)?$/);
      failures += errors.length;
    }
    assert(failures > 0);
  });
}
