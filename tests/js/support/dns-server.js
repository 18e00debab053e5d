// A name server on loopback, so that no test asks a real one.

const dgram = require('node:dgram');
const { once } = require('node:events');

const TYPES = {
  A: 1,
  NS: 2,
  CNAME: 5,
  SOA: 6,
  PTR: 12,
  MX: 15,
  TXT: 16,
  AAAA: 28,
  SRV: 33,
  NAPTR: 35,
  TLSA: 52,
  CAA: 257,
};
const ANY = 255;
const HEADER_SIZE = 12;
const NO_SUCH_NAME = 3;
const TTL = 60;

/** The wire forms of a record's fields. */
const wire = {
  u8: (...values) => Buffer.from(values),
  u16: (value) => Buffer.of(value >> 8, value),
  u32: (value) => Buffer.of(value >> 24, value >> 16, value >> 8, value),
  text: (value) => Buffer.concat([Buffer.of(value.length), Buffer.from(value, 'latin1')]),
  name: (value) => Buffer.concat([...value.split('.'), ''].map(wire.text)),
};

function respond(query, zone) {
  const labels = [];
  let end = HEADER_SIZE;
  for (; query[end] !== 0; end += query[end] + 1) labels.push(query.toString('latin1', end + 1, end + 1 + query[end]));
  const asked = query.readUInt16BE(end + 1);
  const entry = zone[labels.join('.').toLowerCase()] ?? NO_SUCH_NAME;
  if (entry === 'silent') return undefined;
  const records = Array.isArray(entry)
    ? entry.filter(([type]) => asked === ANY || asked === TYPES[type] || type === 'CNAME')
    : [];
  const header = [query.readUInt16BE(0), 0x8180 | (Array.isArray(entry) ? 0 : entry), 1, records.length, 0, 0];
  const answers = records.flatMap(([type, ...fields]) => {
    const data = Buffer.concat(fields);
    return [...[0xc000 | HEADER_SIZE, TYPES[type], 1].map(wire.u16), wire.u32(TTL), wire.u16(data.length), data];
  });
  return [...header.map(wire.u16), query.subarray(HEADER_SIZE, end + 5), ...answers];
}

/**
 * Serves `zone` until the test ends, and returns "127.0.0.1:port". A name maps to its records, each
 * [type, ...fields]; to a response code; or to 'silent'. An answer waits for `ready`.
 */
async function startDnsServer(t, zone, ready) {
  const socket = dgram.createSocket('udp4', async (query, { address, port }) => {
    await ready;
    const response = respond(query, zone);
    if (response) socket.send(response, port, address);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  t.after(() => socket.close());
  return `127.0.0.1:${socket.address().port}`;
}

module.exports = { startDnsServer, TTL, wire };
