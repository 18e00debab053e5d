// A zlib handle built from another handle's constructor compresses packet by packet, which is how SSH clients and servers do compression.
const zlib = require('node:zlib');
const { DEFLATE, Z_PARTIAL_FLUSH, Z_SYNC_FLUSH } = zlib.constants;
try {
  const handle = new (zlib.createInflate()._handle.constructor)(DEFLATE),
    left = new Uint32Array(2);
  handle.init(15, -1, 8, 0, left, () => {}, undefined);
  const packets = ['first ', 'second'].map((text) => {
    const input = Buffer.from(text),
      output = Buffer.alloc(256);
    handle.writeSync(Z_PARTIAL_FLUSH, input, 0, input.length, output, 0, output.length);
    return output.subarray(0, output.length - left[0]);
  });
  handle.close();
  console.log(String(zlib.inflateSync(Buffer.concat(packets), { finishFlush: Z_SYNC_FLUSH })));
} catch (error) {
  console.log('threw', error.message);
}
