const assert = require('node:assert');
const { Console } = require('node:console');
const { Writable } = require('node:stream');
const { test } = require('node:test');

function printed(use, options) {
  let text = '';
  use(new Console({ stdout: { write: (chunk) => (text += chunk) }, colorMode: false, ...options }));
  return text;
}

test('groups indent every line', () => {
  const text = printed(({ group, groupEnd, log, count }) => {
    group('title');
    log('%s\n%d', 'a', 1);
    groupEnd();
    count();
    count();
  });
  assert.strictEqual(text, 'title\n  a\n  1\ndefault: 1\ndefault: 2\n');
});

test('table aligns by display width', () => {
  const expected = `\
┌─────────┬────────┬────────┐
│ (index) │ a      │ Values │
├─────────┼────────┼────────┤
│ 0       │ '漢字' │        │
│ 1       │        │ 2      │
└─────────┴────────┴────────┘
`;
  assert.strictEqual(
    printed(({ table }) => table([{ a: '漢字' }, 2])),
    expected,
  );
});

test('colorMode colours values but not strings', () => {
  assert.strictEqual(
    printed(({ log }) => log('n', 1), { colorMode: true }),
    'n \x1b[33m1\x1b[39m\n',
  );
});

test('trace starts at its caller, and assert prints only failures', () => {
  assert.match(
    printed(function caller({ trace }) {
      trace('here');
    }),
    /^Trace: here\n {4}at caller /,
  );
  const text = printed((output) => {
    output.assert(true, 'fine');
    output.assert(false, '%d', 5);
  });
  assert.strictEqual(text, 'Assertion failed: 5\n');
});

test('a failing stream does not fail the program', async () => {
  const stream = new Writable({ write: (_chunk, _encoding, done) => done(new Error('full')) });
  new Console(stream).log('lost');
  await new Promise((resolve) => stream.on('close', resolve));
  assert.strictEqual(stream.errored.message, 'full');
});
