// HTTP/2 frames, for clients that break the rules.

const Type = { DATA: 0, HEADERS: 1, RST_STREAM: 3, SETTINGS: 4, PING: 6, GOAWAY: 7, WINDOW_UPDATE: 8, CONTINUATION: 9 };
const END_STREAM = 1;
const END_HEADERS = 4;
// GET http://a/ from HPACK's static table.
const REQUEST = [0x82, 0x86, 0x84, 0x01, 1, 0x61];

function frame(type, flags, stream, payload = []) {
  const head = Buffer.alloc(9);
  head.writeUIntBE(payload.length, 0, 3);
  head.set([type, flags], 3);
  head.writeUInt32BE(stream, 5);
  return Buffer.concat([head, Buffer.from(payload)]);
}

const PREFACE = Buffer.concat([Buffer.from('PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n'), frame(Type.SETTINGS, 0, 0)]);

/** What `make` gives for each of a client's first stream ids. */
const times = (count, make) => Array.from({ length: count }, (_, index) => make(2 * index + 1)).flat();

module.exports = { ...Type, END_HEADERS, END_STREAM, frame, PREFACE, REQUEST, times };
