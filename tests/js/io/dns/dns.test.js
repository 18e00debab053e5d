const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const dns = require('node:dns');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { startDnsServer, TTL, wire } = require('../../support/dns-server');

const { u8, u16, u32, text, name } = wire;
const zone = {
  'shop.test': [
    ['A', u8(192, 0, 2, 1)],
    ['A', u8(192, 0, 2, 2)],
    ['AAAA', Buffer.from('20010db8000000000000000000000001', 'hex')],
    ['MX', u16(10), name('mail.shop.test')],
    ['NS', name('ns.shop.test')],
    ['TXT', text('one'), text('t\0wo')],
    ['SRV', u16(1), u16(2), u16(443), name('web.shop.test')],
    ['NAPTR', u16(3), u16(4), text('s'), text('SIP+D2U'), text(''), name('sip.shop.test')],
    ['SOA', name('ns.shop.test'), name('admin.shop.test'), ...[4e9, 1, 2, 3, 4].map(u32)],
    ['TLSA', u8(3, 1, 1, 0xab, 0xcd)],
    ['CAA', u8(128), text('issue'), Buffer.from('ca.test')],
  ],
  'alias.test': [['CNAME', name('shop.test')]],
  'xn--bcher-kva.test': [['A', u8(192, 0, 2, 3)]],
  '1.2.0.192.in-addr.arpa': [['PTR', name('shop.test')]],
  'broken.test': 2,
  'slow.test': 'silent',
};

async function localResolver(t, options) {
  const resolver = new dns.promises.Resolver(options);
  resolver.setServers([await startDnsServer(t, zone)]);
  return resolver;
}

test('each record type has its shape', async (t) => {
  const resolver = await localResolver(t);
  const expected = {
    A: ['192.0.2.1', '192.0.2.2'],
    AAAA: ['2001:db8::1'],
    MX: [{ exchange: 'mail.shop.test', priority: 10, type: 'MX' }],
    NS: ['ns.shop.test'],
    TXT: [['one', 't\0wo']],
    SRV: [{ name: 'web.shop.test', port: 443, priority: 1, weight: 2, type: 'SRV' }],
    NAPTR: [{ flags: 's', service: 'SIP+D2U', regexp: '', replacement: 'sip.shop.test', order: 3, preference: 4 }],
    SOA: {
      nsname: 'ns.shop.test',
      hostmaster: 'admin.shop.test',
      serial: 4e9,
      refresh: 1,
      retry: 2,
      expire: 3,
      minttl: 4,
    },
    TLSA: [{ certUsage: 3, selector: 1, match: 1, data: Uint8Array.of(0xab, 0xcd).buffer }],
    CAA: [{ critical: 128, issue: 'ca.test', type: 'CAA' }],
  };
  for (const [type, answer] of Object.entries(expected))
    assert.deepEqual(await resolver.resolve('shop.test', type), answer);
  assert.deepEqual(await resolver.resolve6('shop.test', { ttl: true }), [{ address: '2001:db8::1', ttl: TTL }]);
  assert.deepEqual(await resolver.resolve4('alias.test'), []);
  assert.deepEqual(await resolver.resolveCname('alias.test'), ['shop.test']);
  assert.deepEqual(await resolver.resolve4('bücher.test'), ['192.0.2.3']);
  assert.deepEqual(await resolver.reverse('192.0.2.1'), ['shop.test']);
  assert.equal((await resolver.resolveAny('shop.test')).length, zone['shop.test'].length);
});

test('a failure names its cause, query and host', async (t) => {
  const resolver = await localResolver(t, { timeout: 1, tries: 1 });
  const codes = {
    'nobody.test': 'ENOTFOUND',
    'bücher.test': 'ENODATA',
    'broken.test': 'ESERVFAIL',
    'a..b': 'EBADNAME',
  };
  for (const [hostname, code] of Object.entries({ ...codes, 'slow.test': 'ETIMEOUT' }))
    await assert.rejects(resolver.resolve6(hostname), { code, syscall: 'queryAaaa', hostname });
});

test('cancel() ends the queries in flight, which hold the servers fixed', async (t) => {
  const resolver = await localResolver(t);
  const query = resolver.resolveMx('slow.test');
  assert.throws(() => resolver.setServers(['127.0.0.1']), { code: 'ERR_DNS_SET_SERVERS_FAILED' });
  resolver.cancel();
  await assert.rejects(query, { code: 'ECANCELLED', message: 'queryMx ECANCELLED slow.test' });
});

test("the module's own functions follow setServers()", async (t) => {
  const server = await startDnsServer(t, zone);
  dns.setServers([server]);
  assert.deepEqual(dns.promises.getServers(), [server]);
  assert.deepEqual(await promisify(dns.resolve4)('shop.test'), ['192.0.2.1', '192.0.2.2']);
});

test('servers are checked, and shown without the usual port', () => {
  const resolver = new dns.Resolver();
  resolver.setServers(['127.0.0.1:53', '[::1]:5353', '[0::1]']);
  assert.deepEqual(resolver.getServers(), ['127.0.0.1', '[::1]:5353', '::1']);
  assert.throws(() => resolver.setServers(['127.0.0.1:x']), { code: 'ERR_INVALID_IP_ADDRESS' });
});

test('lookup finds localhost, and passes a literal through', async () => {
  assert.deepEqual(await promisify(dns.lookup)('localhost', 4), { address: '127.0.0.1', family: 4 });
  assert.deepEqual(await dns.promises.lookup('::1', { all: true }), [{ address: '::1', family: 6 }]);
  assert.throws(() => dns.lookup('localhost\0', assert.fail), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('lookups that wait for a thread keep their async context', async () => {
  const storage = new AsyncLocalStorage();
  const ids = [0, 1, 2, 3, 4, 5, 6, 7];
  const lookUp = () => new Promise((resolve) => dns.lookup('localhost', 4, () => resolve(storage.getStore())));
  assert.deepEqual(await Promise.all(ids.map((id) => storage.run(id, lookUp))), ids);
});
