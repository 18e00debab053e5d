// Pins that an address reached through a CNAME lives no longer than the CNAME, and that PTR names keep the answer's order.
const dgram = require('node:dgram');
const { Resolver } = require('node:dns/promises');

const name = (text) =>
  Buffer.from(
    `${text
      .split('.')
      .map((label) => String.fromCharCode(label.length) + label)
      .join('')}\0`,
  );
const ASKED = Buffer.from([0xc0, 12]);
const [A, CNAME, PTR] = [1, 5, 12];

function record(owner, type, ttl, data) {
  const fixed = Buffer.alloc(10);
  fixed.writeUInt16BE(type, 0);
  fixed.writeUInt16BE(1, 2);
  fixed.writeUInt32BE(ttl, 4);
  fixed.writeUInt16BE(data.length, 8);
  return Buffer.concat([owner, fixed, data]);
}

const server = dgram.createSocket('udp4', (query, { port, address }) => {
  const head = query.subarray(0, query.indexOf(0, 12) + 5);
  const answers =
    head.readUInt16BE(head.length - 4) === PTR
      ? [record(ASKED, PTR, 60, name('first.test')), record(ASKED, PTR, 60, name('second.test'))]
      : [
          record(ASKED, CNAME, 5, name('target.test')),
          record(name('target.test'), A, 3600, Buffer.from([192, 0, 2, 1])),
        ];
  head.writeUInt16BE(0x8180, 2);
  head.writeUInt16BE(answers.length, 6);
  head.writeUInt32BE(0, 8);
  server.send(Buffer.concat([head, ...answers]), port, address);
});
server.bind(0, '127.0.0.1', async () => {
  const resolver = new Resolver();
  resolver.setServers([`127.0.0.1:${server.address().port}`]);
  console.log('ttl:', (await resolver.resolve4('alias.test', { ttl: true }))[0].ttl);
  console.log('names:', (await resolver.reverse('192.0.2.1')).join());
  server.close();
});
