const { HTTPParser, methods } = require('node:_http_common');
const assert = require('node:assert/strict');
const { IncomingMessage, OutgoingMessage } = require('node:http');
const { PassThrough } = require('node:stream');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');

function parserOf(type) {
  const parser = new HTTPParser();
  const heard = [];
  parser.initialize(type, {});
  parser[HTTPParser.kOnHeadersComplete] = (...head) => void heard.push(head);
  parser[HTTPParser.kOnBody] = (chunk) => heard.push(`${chunk}`);
  parser[HTTPParser.kOnHeaders] = (trailers) => heard.push(trailers);
  parser[HTTPParser.kOnMessageComplete] = () => heard.push('complete');
  return { parser, heard };
}

test('a message that a script makes and calls complete still has its body', async () => {
  const message = Object.assign(new IncomingMessage(new PassThrough()), { complete: true });
  message._read = () => {
    message.push('body');
    message.push(null);
  };
  assert.equal(await text(message), 'body');
});

test('HTTPParser reads a request, a byte at a time', () => {
  const { parser, heard } = parserOf(HTTPParser.REQUEST);
  const request = 'POST /a HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nx\r\n0\r\nSum: 1\r\n\r\n';
  for (const character of request) assert.equal(parser.execute(Buffer.from(character)), 1);
  assert.deepEqual(heard, [
    [1, 1, ['Transfer-Encoding', 'chunked'], methods.indexOf('POST'), '/a', undefined, undefined, false, true],
    'x',
    ['Sum', '1'],
    'complete',
  ]);
});

test('HTTPParser reads a response that ends with the input', () => {
  const { parser, heard } = parserOf(HTTPParser.RESPONSE);
  parser.execute(Buffer.from('HTTP/1.0 200 OK\r\n\r\nabc'));
  assert.equal(parser.finish(), undefined);
  assert.deepEqual(heard, [[1, 0, [], undefined, undefined, 200, 'OK', false, false], 'abc', 'complete']);
});

test('HTTPParser stops at an upgrade, returns parse errors, and lets callbacks throw', () => {
  const head = 'GET / HTTP/1.1\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n';
  assert.equal(parserOf(HTTPParser.REQUEST).parser.execute(Buffer.from(`${head}rest`)), head.length);
  assert.equal(parserOf(HTTPParser.REQUEST).parser.execute(Buffer.from('bad\r\n')).code, 'HPE_INVALID_METHOD');
  const { parser } = parserOf(HTTPParser.REQUEST);
  parser[HTTPParser.kOnHeadersComplete] = () => assert.fail('from the callback');
  assert.throws(() => parser.execute(Buffer.from(head)), /from the callback/);
});

// In quadratic time, this would take many minutes.
test('a header can be appended to without end, and the list that it was set to is left alone', () => {
  const first = ['a'];
  const message = new OutgoingMessage().setHeader('set-cookie', first);
  for (let i = 0; i < 300_000; i++) message.appendHeader('set-cookie', 'b');
  assert.deepEqual([first, message.getHeader('set-cookie').length], [['a'], 300_001]);
});
