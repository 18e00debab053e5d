// Stopping early or failing on one side of a web stream adapter reaches the other side without an uncaught error.
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';

let cancelled = 'never';
const source = new ReadableStream({
  pull(controller) {
    controller.enqueue(new Uint8Array(32 * 1024));
  },
  cancel(reason) {
    cancelled = reason?.code;
  },
});
for await (const chunk of Readable.fromWeb(source)) {
  console.log('buffer chunk:', Buffer.isBuffer(chunk));
  break;
}
await sleep(10);
console.log('web source cancelled with', cancelled);

const failing = Readable.fromWeb(
  new ReadableStream({
    pull(controller) {
      controller.error(new RangeError('upstream'));
    },
  }),
);
await failing.toArray().catch((e) => console.log('web error arrives as', e.name, e.message));

let reads = 0;
const endless = new Readable({
  read() {
    reads++;
    setImmediate(() => this.push(Buffer.alloc(32 * 1024)));
  },
});
const reader = Readable.toWeb(endless).getReader();
await reader.read();
await sleep(100);
console.log('unread source is held back:', reads < 50);
await reader.cancel(new Error('viewer left'));
await sleep(10);
console.log('source destroyed:', endless.destroyed, endless.errored?.message);
