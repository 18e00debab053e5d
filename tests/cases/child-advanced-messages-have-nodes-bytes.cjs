// With advanced serialisation, either end of a channel may be another runtime.
const { spawn } = require('node:child_process');

if (process.send) {
  process.once('message', (message) => process.send(message, () => process.disconnect()));
} else {
  const env = { ...process.env, NODE_CHANNEL_FD: '3', NODE_CHANNEL_SERIALIZATION_MODE: 'advanced' };
  const channel = spawn(process.execPath, [__filename], { stdio: [0, 1, 2, 'pipe'], env }).stdio[3];
  // { a: Buffer [7], b: Uint8Array [8] }
  const message = Buffer.from('00000015ff0f6f2201615c000a01072201625c000101087b02', 'hex');
  channel.write(message);
  channel.toArray().then((chunks) => console.log(Buffer.concat(chunks).toString('hex')));
}
