const assert = require('node:assert');
const { test } = require('node:test');
const util = require('node:util');

test('types looks past prototypes and tags', () => {
  assert.strictEqual(util.types.isMap(Object.setPrototypeOf(new Map(), null)), true);
  assert.strictEqual(util.types.isDate(Object.create(Date.prototype)), false);
  assert.strictEqual(util.types.isUint8Array({ [Symbol.toStringTag]: 'Uint8Array' }), false);
});

test('promisify and callbackify undo each other', async () => {
  const half = async (n) => (n % 2 === 0 ? n / 2 : Promise.reject(null));
  const roundTrip = util.promisify(util.callbackify(half));
  assert.strictEqual(await roundTrip(8), 4);
  await assert.rejects(roundTrip(1), { code: 'ERR_FALSY_VALUE_REJECTION', reason: null });
});

test('diff gives a script that rebuilds both sides', () => {
  assert.deepStrictEqual(util.diff('abc', 'adc'), [
    [0, 'a'],
    [1, 'b'],
    [-1, 'd'],
    [0, 'c'],
  ]);
  let seed = 1;
  const letter = () => {
    seed = (seed * 48271) % 0x7fffffff;
    return 'abcdefgh'[seed % 8];
  };
  // The last pair has more edits than one search makes.
  for (const lengths of [
    [0, 3],
    [5, 0],
    [40, 25],
    [3000, 2500],
  ]) {
    const [a, b] = lengths.map((length) => Array.from({ length }, letter));
    const script = util.diff(a, b);
    const without = (side) => script.filter((edit) => edit[0] !== side).map((edit) => edit[1]);
    assert.deepStrictEqual([without(-1), without(1)], [a, b]);
  }
});

test('parseArgs reads groups, values, negations and defaults', () => {
  const options = {
    verbose: { type: 'boolean', short: 'v' },
    file: { type: 'string', short: 'f', multiple: true },
    color: { type: 'boolean' },
    port: { type: 'string', default: '80' },
  };
  const args = ['-vfa', '--file=b', '--no-color', '--', '-x'];
  const { values, positionals } = util.parseArgs({ args, options, allowNegative: true, allowPositionals: true });
  assert.deepStrictEqual({ ...values }, { verbose: true, file: ['a', 'b'], color: false, port: '80' });
  assert.deepStrictEqual(positionals, ['-x']);
  assert.throws(() => util.parseArgs({ args: ['--other'], options }), { code: 'ERR_PARSE_ARGS_UNKNOWN_OPTION' });
  assert.throws(() => util.parseArgs({ args: ['-f', '-v'], options }), /ambiguous/);
});

test('MIMEType normalises, and refuses what would break a header', () => {
  const type = new util.MIMEType(' Text/HTML ; Charset="a\\"b"junk; charset=other; bad; x=1 ');
  assert.strictEqual(`${type}`, 'text/html;charset="a\\"b";x=1');
  assert.throws(() => type.params.set('x', 'a\r\nb'), { code: 'ERR_INVALID_MIME_SYNTAX' });
  assert.throws(() => new util.MIMEType('text'), { code: 'ERR_INVALID_MIME_SYNTAX' });
});

test('styleText resumes the outer style after a nested one', () => {
  const style = (name, text) => util.styleText(name, text, { validateStream: false });
  assert.strictEqual(style('red', `a${style('blue', 'b')}c`), '\x1b[31ma\x1b[34mb\x1b[31mc\x1b[39m');
  assert.strictEqual(style('#f80', 'a'), '\x1b[38;2;255;136;0ma\x1b[39m');
});

test('getCallSites starts at its caller', function caller() {
  assert.partialDeepStrictEqual(util.getCallSites(1), [{ functionName: 'caller', scriptName: __filename }]);
});

test('system errors and signals have their numbers', () => {
  assert.strictEqual(util.getSystemErrorName(-2), 'ENOENT');
  assert.strictEqual(util.getSystemErrorMessage(-2), 'no such file or directory');
  assert.strictEqual(util.convertProcessSignalToExitCode('SIGTERM'), 143);
});

test('aborted resolves on abort', async () => {
  const controller = new AbortController();
  const waiting = util.aborted(controller.signal, controller);
  controller.abort();
  assert.strictEqual(await waiting, undefined);
  await assert.rejects(util.aborted(undefined, {}), { code: 'ERR_INVALID_ARG_TYPE' });
});
