const assert = require('node:assert/strict');
const { test } = require('node:test');
const { seededRandom } = require('../../support/random.js');

const DATA = Uint8Array.from({ length: 240 }, (_, i) => i);

/** Gives DATA in pieces, by every means that a source has. */
function sourceOf(random) {
  let at = 0;
  return new ReadableStream(
    {
      type: 'bytes',
      autoAllocateChunkSize: random(2) ? 1 + random(9) : undefined,
      async pull(controller) {
        const request = controller.byobRequest;
        if (at === DATA.length) {
          controller.close();
          request?.respond(0);
          return;
        }
        const means = request ? random(3) : 0;
        const piece = DATA.slice(at, at + 1 + random(means === 0 ? 20 : request.view.length));
        at += piece.length;
        if (means === 0) return controller.enqueue(piece);
        const { buffer, byteOffset } = request.view;
        request.view.set(piece);
        if (means === 1) request.respond(piece.length);
        else request.respondWithNewView(new Uint8Array(buffer.transfer(), byteOffset, piece.length));
      },
    },
    { highWaterMark: random(3) * 8 },
  );
}

/** Reads with a new reader each time, of either kind. */
async function readAll(stream, random) {
  const bytes = [];
  for (;;) {
    const Class = [undefined, Uint8Array, Uint16Array, Uint32Array][random(4)];
    // Wider elements only where the rest is sure to fill them.
    const fits = Class !== undefined && DATA.length - bytes.length >= 16;
    const reader = stream.getReader({ mode: Class && 'byob' });
    const view = Class && (fits ? new Class(4) : new Uint8Array(4));
    const read = reader.read(view, { min: fits ? 1 + random(4) : 1 });
    const { done, value } = await read;
    reader.releaseLock();
    if (done) return Uint8Array.from(bytes);
    bytes.push(...new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
  }
}

test('bytes arrive whole and in order, however they are given and read', async () => {
  for (let seed = 1; seed <= 200; seed++) {
    const random = seededRandom(seed);
    assert.deepEqual(await readAll(sourceOf(random), random), DATA, `seed ${seed}`);
  }
});

test('and so they do in both branches of a tee', async () => {
  for (let seed = 1; seed <= 200; seed++) {
    const random = seededRandom(seed);
    const branches = sourceOf(random).tee();
    assert.deepEqual(
      await Promise.all(branches.map((branch) => readAll(branch, random))),
      [DATA, DATA],
      `seed ${seed}`,
    );
  }
});

test('what a source gives to a read that was abandoned goes to the next reader, of either kind', async () => {
  for (const mode of [undefined, 'byob']) {
    let controller;
    const stream = new ReadableStream({ type: 'bytes', start: (given) => (controller = given) });
    const first = stream.getReader({ mode: 'byob' });
    const abandoned = assert.rejects(first.read(new Uint8Array(4)), { code: 'ERR_INVALID_STATE' });
    first.releaseLock();
    const read = stream.getReader({ mode }).read(new Uint8Array(8));
    controller.byobRequest.view.set([1, 2]);
    controller.byobRequest.respond(2);
    assert.deepEqual((await read).value, Uint8Array.of(1, 2));
    await abandoned;
  }
});

test("a byte stream detaches what it is given, but refuses Buffer's pool", async () => {
  let controller;
  const stream = new ReadableStream({ type: 'bytes', start: (given) => (controller = given) });
  const pooled = Buffer.from('pooled');
  assert.throws(() => controller.enqueue(pooled), TypeError);
  assert.equal(pooled.toString(), 'pooled');

  const own = new TextEncoder().encode('own');
  controller.enqueue(own);
  assert.equal(own.length, 0);
  assert.deepEqual((await stream.getReader({ mode: 'byob' }).read(Buffer.alloc(8))).value, Buffer.from('own'));
});

test('TextEncoder agrees with Buffer at every short length, and gives each result a buffer of its own', () => {
  const encoder = new TextEncoder();
  for (let length = 0; length < 70; length++) {
    for (const text of ['a', 'é', '€', '😀', '\ud800'].flatMap((c) => [c.repeat(length), 'a'.repeat(length) + c])) {
      const expected = new Uint8Array(Buffer.from(text));
      const bytes = encoder.encode(text);
      assert.deepEqual(bytes, expected);
      assert.equal(bytes.buffer.byteLength, expected.length);

      const room = new Uint8Array(12);
      const { read, written } = encoder.encodeInto(text, room);
      assert.deepEqual(room.slice(0, written), encoder.encode(text.slice(0, read)));
      assert.ok(read === text.length || written > room.length - 4);
    }
  }
});

test('a buffer can be filled again once its write to a CompressionStream has settled', async () => {
  const bytes = new Uint8Array(2);
  for (const chunk of [bytes, bytes.buffer, new DataView(bytes.buffer)]) {
    const { readable, writable } = new CompressionStream('gzip');
    const result = new Response(readable.pipeThrough(new DecompressionStream('gzip'))).bytes();
    const writer = writable.getWriter();
    for (const value of [1, 2, 3]) {
      bytes.fill(value);
      await writer.write(chunk);
    }
    await writer.close();
    assert.deepEqual([...(await result)], [1, 1, 2, 2, 3, 3]);
  }
});
