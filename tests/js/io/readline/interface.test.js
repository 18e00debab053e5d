const assert = require('node:assert/strict');
const readline = require('node:readline');
const { PassThrough, Readable } = require('node:stream');
const { test } = require('node:test');

// A dumb terminal has no line editing.
process.env.TERM = 'xterm';

function terminal(options, { createInterface } = readline) {
  const input = new PassThrough();
  const output = new PassThrough({ encoding: 'utf8' });
  return { input, output, lines: createInterface({ input, output, terminal: true, ...options }) };
}

test('the lines are the same wherever the input is cut', async () => {
  const bytes = Buffer.from('a\r\né€\n\nb\rlast');
  for (let cut = 1; cut < bytes.length; cut++) {
    const input = Readable.from([bytes.subarray(0, cut), bytes.subarray(cut)]);
    const lines = await Array.fromAsync(readline.createInterface({ input, crlfDelay: Infinity }));
    assert.deepEqual(lines, ['a', 'é€', '', 'b', 'last']);
  }
});

test('an escape sequence is one key, even in pieces', () => {
  const { input } = terminal();
  const keys = [];
  input.on('keypress', (_text, { name, ctrl, meta }) => keys.push([name, ctrl, meta]));
  for (const character of '\x1b[1;5D\x1bb\x1b[15~') input.emit('data', character);
  assert.deepEqual(keys, [
    ['left', true, false],
    ['b', false, true],
    ['f5', false, false],
  ]);
});

test('keys edit the line, undo an edit and search the history', () => {
  const { input, lines } = terminal({ history: ['other', 'two birds'] });
  const after = (keys) => input.emit('data', keys) && lines.line;
  assert.equal(after('one two\x17'), 'one ');
  assert.equal(after('\x1f'), 'one two');
  assert.equal(after('\x1bb\x15'), 'two');
  assert.equal(after('\x05\x1b[A'), 'two birds');
});

test('a tab completes the shared prefix, and another lists the candidates', () => {
  const { input, output, lines } = terminal({ completer: (line) => [['start', 'status'], line] });
  for (const key of 's\t\t') input.emit('data', key);
  assert.equal(lines.line, 'sta');
  assert.match(output.read(), /start\r\nstatus\r\n/);
});

test('a question is answered by a line, and rejected by Ctrl+C', async () => {
  const { input, lines } = terminal({}, readline.promises);
  const answer = lines.question('?');
  input.write('yes\r');
  assert.equal(await answer, 'yes');
  const unanswered = lines.question('?');
  input.write('\x03');
  await assert.rejects(unanswered, { name: 'AbortError' });
  await assert.rejects(lines.question('?'), { code: 'ERR_USE_AFTER_CLOSE' });
});
