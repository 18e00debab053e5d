// A port passed in workerData can be read synchronously after Atomics.wait, and transferred buffers move rather than copy.
const { once } = require('node:events');
const { MessageChannel, Worker, isMainThread, receiveMessageOnPort, workerData } = require('node:worker_threads');

async function main() {
  const { port1, port2 } = new MessageChannel();
  const posted = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(__filename, { workerData: { port: port2, posted }, transferList: [port2] });
  const exited = once(worker, 'exit');
  const portClosed = once(port1, 'close');
  const post = (job, transfer) => {
    port1.postMessage(job, transfer);
    Atomics.add(posted, 0, 1);
    Atomics.notify(posted, 0);
  };
  console.log('nothing queued:', receiveMessageOnPort(port1));
  for (const numbers of [
    [1, 2, 3],
    [10, 20],
  ]) {
    const bytes = Uint8Array.from(numbers);
    post(bytes, [bytes.buffer]);
    const [reply] = await once(port1, 'message');
    console.log('left behind', bytes.length, 'doubled', reply.join());
  }
  post('stop');
  await portClosed;
  console.log('port closed, exit', (await exited)[0]);
}
function serve({ port, posted }) {
  for (let handled = 0; ; handled++) {
    while (Atomics.load(posted, 0) === handled) Atomics.wait(posted, 0, handled);
    const { message } = receiveMessageOnPort(port);
    if (message === 'stop') return;
    const doubled = message.map((n) => n * 2);
    port.postMessage(doubled, [doubled.buffer]);
  }
}
if (isMainThread) main();
else serve(workerData);
