const assert = require('node:assert/strict');
const { BlockList, isIP, SocketAddress } = require('node:net');
const { test } = require('node:test');

test('isIP', () => {
  const versions = {
    '1.2.3.4': 4,
    '01.2.3.4': 0,
    '1.2.3': 0,
    '1.2.3.4\0': 0,
    '::': 6,
    'fe80::1%eth0': 6,
    '::1%': 0,
    '': 0,
  };
  for (const [text, version] of Object.entries(versions)) assert.equal(isIP(text), version, text);
});

test('a BlockList covers addresses, ranges and subnets in both spellings of IPv4', () => {
  const list = new BlockList();
  list.addAddress('1.1.1.1');
  list.addRange('10.0.0.5', '10.0.0.9');
  list.addCIDRs(['172.16.9.9/12', '2001:db8::/33']);
  const blocked = [
    '1.1.1.1',
    '::ffff:101:101',
    '10.0.0.5',
    '10.0.0.9',
    '172.16.0.0',
    '172.31.255.255',
    '2001:db8:7fff::',
  ];
  const allowed = ['1.1.1.2', '::101:101', '10.0.0.4', '10.0.0.10', '172.32.0.0', '2001:db8:8000::'];
  const copy = new BlockList();
  copy.fromJSON(JSON.stringify(list));
  for (const each of [list, copy])
    assert.deepEqual(
      [...blocked, ...allowed].filter((ip) => each.check(ip, `ipv${isIP(ip)}`)),
      blocked,
    );
  assert.throws(() => list.addRange('1.0.0.2', '1.0.0.1'), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('removing a rule leaves those that overlap it', () => {
  const list = new BlockList();
  list.addCIDRs(['10.0.0.0/8', '10.1.0.0/16']);
  assert.equal(list.check('10.2.0.0'), true);
  list.removeCIDR('10.0.0.0/8');
  assert.deepEqual([list.check('10.2.0.0'), list.check('10.1.0.1'), list.size], [false, true, 1]);
});

test('SocketAddress.parse', () => {
  assert.deepEqual(SocketAddress.parse('[1:0::0]:80').toJSON(), {
    address: '1::',
    port: 80,
    family: 'ipv6',
    flowlabel: 0,
  });
  assert.equal(SocketAddress.parse('shop.test:80'), undefined);
});
