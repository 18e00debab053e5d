// A subclass of zlib.Inflate can inflate a bounded amount synchronously through _handle.writeSync, as PNG decoders do.
const zlib = require('node:zlib');
const util = require('node:util');
function Bounded(options) {
  zlib.Inflate.call(this, options);
}
util.inherits(Bounded, zlib.Inflate);

const pixels = Buffer.alloc(3000, 'rgba');
const packed = zlib.deflateSync(pixels);
const inflater = new Bounded({ chunkSize: 4096 });
console.log('chunk size', inflater._chunkSize, 'finish flag', inflater._finishFlushFlag);
const out = Buffer.alloc(4096);
inflater._handle.writeSync(zlib.constants.Z_FINISH, packed, 0, packed.length, out, 0, out.length);
const [roomLeft, inputLeft] = inflater._writeState;
console.log(
  'room left',
  roomLeft,
  'input left',
  inputLeft,
  'same',
  out.subarray(0, out.length - roomLeft).equals(pixels),
);
inflater._handle.close();
