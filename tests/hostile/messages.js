// Makes HTTP/1 messages at random, each with at most one flaw for which it must be refused.

const { seededRandom } = require('../js/support/random');

const CRLF = '\r\n';
const CHUNKED = 'Transfer-Encoding: chunked';

// Each changes the parts of a well-formed message, whose body is "hello".
const each = (make, values) => values.map((value) => [JSON.stringify(value), (parts) => make(parts, value)]);
const sized = (parts, framing) => Object.assign(parts, { framing, body: 'hello' });
const chunked = (parts, framing, body = '5\r\nhello\r\n0\r\n\r\n') => Object.assign(parts, { framing, body });

const BAD_LINES = [
  ...['A : b', 'A\t: b', ': b', 'A', 'A b: c', 'A\0: b', '\xc0: b', 'A: b\0c', 'A: b\x0bc', 'A: b\x7f'],
  ...['A: b\rC: d', 'A: b\nC: d', 'A: b\r\r\nC: d', '\rA: b', 'A: b\r\n\nC: d', 'A: b\r\n c', 'A: b\r\n\tc', ' A: b'],
  ...['Content-Length : 5', 'Content-Length:\r\n 5', 'Transfer-Encoding : chunked', `A: b\n${CHUNKED}`],
];

const FLAWS = {
  length: each(
    (parts, value) => sized(parts, [`Content-Length: ${value}`]),
    ['', '+5', '-5', '-0', '0x5', '5.0', '5e0', '5 5', '5, 5', '5;', 'five', '\x0b5', '5\xa0', '18446744073709551621'],
  ),
  lengths: each(chunked, [
    ['Content-Length: 5', 'Content-Length: 5'],
    ['Content-Length: 0', 'content-length: 15'],
    ['Content-Length: 15', CHUNKED],
    [CHUNKED, 'Content-Length: 0'],
    ['Transfer-Encoding: identity', 'Content-Length: 15'],
  ]),
  tab: each(chunked, [[`${CHUNKED}\t`], [`${CHUNKED} \t `]]),
  line: each((parts, line) => parts.fields.push(line), BAD_LINES),
  'line end': each((parts, end) => Object.assign(parts, { end }), ['\n', '\r', '\r\r\n', ' \r\n']),
  'chunk size': each(
    (parts, line) => chunked(parts, [CHUNKED], `${line}hello\r\n0\r\n\r\n`),
    [
      ...['\r\n', '+5\r\n', '-5\r\n', '0x5\r\n', ' 5\r\n', '5 \r\n', '5_0\r\n', 'g\r\n', '10000000000000005\r\n'],
      ...['5\n', '5\r', '5;a\n', '5;a\rb\r\n', '5;a="\n"\r\n', '5;a="\r\n', '5;\r\n', '5;a b\r\n', '4\r\n', '6\r\n'],
    ],
  ),
  'chunk end': each(
    (parts, rest) => chunked(parts, [CHUNKED], `5\r\nhello${rest}`),
    ['0\r\n\r\n', '\n0\r\n\r\n', '\r0\r\n\r\n', 'xx0\r\n\r\n', '\r\n\r\n0\r\n\r\n', '\r\n0\n\r\n', '\r\n0\r\n\n'],
  ),
  trailer: each(
    (parts, line) => chunked(parts, [CHUNKED], `5\r\nhello\r\n0\r\n${line}\r\n\r\n`),
    [...BAD_LINES, 'Content-Length: 5', 'GET / HTTP/1.1'],
  ),
};

const startLines = (lines) => each((parts, start) => Object.assign(parts, { start }), lines);

const REQUEST_FLAWS = {
  ...FLAWS,
  // A response with such a coding is valid, and lasts until the connection closes.
  coding: each(
    (parts, value) => chunked(parts, [`Transfer-Encoding: ${value}`]),
    [
      '',
      'identity',
      'xchunked',
      'chunked;a',
      '"chunked"',
      'chunked, gzip',
      'chunked, chunked',
      'chunked,',
      '\x0bchunked',
    ],
  ),
  codings: each(chunked, [
    [CHUNKED, CHUNKED],
    [CHUNKED, 'Transfer-Encoding: identity'],
  ]),
  'request line': startLines([
    ...['POST /', 'POST  / HTTP/1.1', 'POST\t/ HTTP/1.1', 'POST / HTTP/1.1 ', 'POST /a b HTTP/1.1', 'post / HTTP/1.1'],
    ...['POST /\r HTTP/1.1', 'POST /\n HTTP/1.1', 'POST /\0 HTTP/1.1', 'POST / HTTP/1.10', 'POST / http/1.1'],
    ...[' POST / HTTP/1.1', 'POST / HTTP/1.1\nA: b', 'POST a HTTP/1.1'],
  ]),
  host: [['missing', (parts) => parts.fields.shift()]],
};

const RESPONSE_FLAWS = {
  ...FLAWS,
  'status line': startLines([
    ...['HTTP/1.1', 'HTTP/1.1 20 OK', 'HTTP/1.1 2000 OK', 'HTTP/1.1 -20 OK', 'HTTP/1.1  200 OK', 'HTTP/1.10 200 OK'],
    ...['HTTP/1.1 200 O\rK', 'HTTP/1.1 200 OK\nA: b', 'http/1.1 200 OK', ' HTTP/1.1 200 OK'],
  ]),
};

const listed = (flaws) =>
  Object.entries(flaws).flatMap(([kind, list]) => list.map(([value, apply]) => ({ flaw: `${kind} ${value}`, apply })));

// What mutate() puts in: the bytes and words that two parsers are most likely to disagree on.
const WORDS = [
  ...'\r\n\0\t\x0b\x0c\x7f\x85\xa0\xff ,;:="\\/?#@*+-.05af',
  ...[CRLF, '\r\n ', '0\r\n\r\n', 'chunked', ', chunked', `${CHUNKED}\r\n`, 'Content-Length: 5\r\n', 'http://a'],
  ...['Connection: close\r\n', 'Connection: upgrade\r\nUpgrade: a\r\n', 'Proxy-', 'Expect: 100-continue\r\n'],
];

class Messages {
  constructor(isRequest, seed) {
    this.isRequest = isRequest;
    this.below = seededRandom(seed);
    this.flaws = listed(isRequest ? REQUEST_FLAWS : RESPONSE_FLAWS);
  }

  pick(list) {
    return list[this.below(list.length)];
  }

  /** A message whose body is "hello", spelled in one of the ways that are allowed unless `apply` spoils it. */
  make(apply = () => {}) {
    const parts = {
      start: this.isRequest ? `${this.pick(['POST', 'PUT', 'GET'])} /first HTTP/1.1` : 'HTTP/1.1 200 OK',
      fields: [
        'Host: a',
        ...this.pick([[], ['X:'], ['X: \xe9\t1 ', 'Content-Lengths: 9'], ['Connection: keep-alive']]),
      ],
      end: CRLF,
    };
    const blank = this.pick(['', ' ', ' \t']);
    if (this.below(2)) {
      sized(parts, [`${this.pick(['Content-Length', 'CONTENT-length'])}:${blank}${this.pick(['5', '005', '5 '])}`]);
    } else {
      const chunks = this.pick(['5\r\nhello', '02;a=b\r\nhe\r\n3;c="d;\\""\r\nllo']);
      const coding = this.pick(['chunked', 'CHUNKED ', 'gzip, chunked']);
      chunked(parts, [`Transfer-Encoding:${blank}${coding}`], `${chunks}\r\n0\r\n${this.pick(['', 'T: v\r\n'])}\r\n`);
    }
    apply(parts);
    const { start, fields, framing, end, body } = parts;
    const lines = this.below(2) ? [...fields, ...framing] : [...framing, ...fields];
    return [start, ...lines, ''].join(CRLF) + end + body;
  }

  /** Changes a few bytes. Whether the result is valid is not known. */
  mutate(text) {
    let result = text;
    for (let changes = 1 + this.below(3); changes > 0; changes--) {
      const edges = [...result.matchAll(/\b|(?<=\n)/g)].map(({ index }) => index);
      const at = this.below(3) ? this.pick(edges) : this.below(result.length);
      result = result.slice(0, at) + (this.below(5) ? this.pick(WORDS) : '') + result.slice(at + this.below(2));
    }
    return result;
  }

  /** In two pieces, as bytes. */
  split(text) {
    const at = this.below(text.length);
    return [text.slice(0, at), text.slice(at)].map((piece) => Buffer.from(piece, 'latin1'));
  }
}

module.exports = { Messages };
