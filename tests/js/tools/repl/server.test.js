const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const repl = require('node:repl');
const { PassThrough } = require('node:stream');
const { test } = require('node:test');
const { makeFolder } = require('../../support/folder.js');

function start(options) {
  const [input, output] = [new PassThrough(), new PassThrough({ encoding: 'utf8' })];
  const server = repl.start({ input, output, prompt: '', ...options });
  /** Returns what is printed at once. */
  const type = (text) => {
    input.emit('data', text);
    return output.read() ?? '';
  };
  return { server, input, output, type };
}

async function answers(lines, options) {
  const { server, input, output } = start(options);
  input.end(lines.join('\n'));
  await once(server, 'exit');
  return output.read().replaceAll('| ', '').trimEnd().split('\n');
}

/** Each pair is an input and the line that answers it. */
async function assertDialogue(pairs, options) {
  const [inputs, expected] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
  assert.deepEqual(await answers(inputs, options), expected);
}

test('it evaluates input, and errors do not end it', () =>
  assertDialogue([
    ['let a = 20', 'undefined'],
    ['a + 1', '21'],
    ['_ * 2', '42'],
    ['{ a }', '{ a: 20 }'],
    ['throw new RangeError("far")', 'Uncaught RangeError: far'],
    ['_error.message', "'far'"],
    ['throw null', 'Uncaught null'],
    ['({ [util.inspect.custom]() { throw 7; } })', 'Uncaught 7'],
    ['.5', '0.5'],
    ['.nonsense', 'Invalid REPL keyword'],
    ['path.basename("a/b") + require("node:path").sep', "'b/'"],
    ['(await import("node:os")).EOL', "'\\n'"],
  ]));

test('unfinished input continues, and wrong input does not', async () => {
  await assertDialogue([
    ['Math.max(Math.min(1,\n2\n), 0\n)', '1'],
    [`\`a\n\${1 +\n1}\``, "'a\\n2'"],
    ['"a\\\nb"', "'ab'"],
    ['/* a\n*/ 3', '3'],
    ['({ a:\n1 })', '{ a: 1 }'],
    ['{ a: 1,\nb: 2 }', '{ a: 1, b: 2 }'],
    ['[1,\n...[2]]', '[ 1, 2 ]'],
    ['await Promise.all([\n1])', '[ 1 ]'],
    ['[\n.break\n4', '4'],
  ]);
  for (const wrong of ['f(a b', '"open', 'await f(a b', '1 }'])
    assert.match((await answers([wrong])).at(-1), /^Uncaught SyntaxError/, wrong);
});

test('what code that awaits declares stays declared', () =>
  assertDialogue([
    ['const a = await 1, { b, c: [d] } = await { b: 2, c: [3] }', 'undefined'],
    ['a + b + d', '6'],
    ['a = 2', 'Uncaught TypeError: Assignment to constant variable.'],
    ['let n = await 0; function next() { return ++n; } class K {}', 'undefined'],
    ['n = 5; next(), [n, K.name]', "[ 6, 'K' ]"],
    ['var v = 1', 'undefined'],
    ['var v = await (v + 1); v * 10 // twenty', '20'],
    ['v', '2'],
    ['let taken', 'undefined'],
    ['let taken = await 1', "Uncaught SyntaxError: Identifier 'taken' has already been declared"],
    ['for (const inner of [1]) { let hidden = await inner; }', 'undefined'],
    ['typeof inner + typeof hidden', "'undefinedundefined'"],
    ['await (7)', '7'],
    ['await 0; Promise.resolve(1)', 'Promise { 1 }'],
    ['let late = await Promise.reject(8)', 'Uncaught 8'],
    ['let late = await 9; late', '9'],
  ]));

test('an error in a callback goes to the REPL that scheduled it', async () => {
  const [quiet, loud] = [start(), start()];
  loud.type('void setImmediate(() => { throw 5; })\n');
  await once(loud.output, 'readable');
  assert.deepEqual([loud.output.read(), quiet.output.read()], ['Uncaught 5\n', null]);
});

test('completion runs no code of the user', () => {
  const { server, type } = start();
  type(`let runs = 0, box = { inner: { alpha: 1 }, 'a b': [[]], get lazy() { runs++; return box; } };
    let spy = new Proxy({}, new Proxy({}, { get() { runs++; } })), make = () => (runs++, box);
    Object.defineProperty(globalThis, 'trap', { get: make }); let heir = Object.create(spy);\n`);
  const complete = (text) => {
    let found;
    server.complete(text, (_, [names]) => {
      found = names;
    });
    return found;
  };
  assert.deepEqual(complete('1 + bo'), ['box']);
  assert.deepEqual(complete('f(box.inner?.al'), ['box.inner?.alpha']);
  assert.deepEqual(complete("box['a b'][0].flatM"), ["box['a b'][0].flatMap"]);
  assert.deepEqual(complete('box.la'), ['box.lazy']);
  assert.deepEqual(complete('"".padS'), ['"".padStart']);
  assert.deepEqual(complete('fs.promises.readF'), ['fs.promises.readFile']);
  assert.deepEqual(complete('require("node:zl'), ['node:zlib']);
  assert.deepEqual(complete('.he'), ['help']);
  for (const text of ['box.lazy.', 'spy.', 'spy.a.', 'heir.a.', 'make().', 'make().bo', 'trap.', 'box[make()].', 'no.'])
    assert.deepEqual(complete(text), [], text);
  assert.equal(type('runs\n'), '0\n');
});

test('a program can replace evaluation, output and error handling, and add commands', () => {
  const { server, type } = start({
    prompt: '$ ',
    eval: (code, _context, _name, done) => (code.endsWith(';\n') ? done(null, code) : done(new repl.Recoverable())),
    writer: (value) => JSON.stringify(value),
  });
  assert.equal(type('a\nb;\n'), '$ | "a\\nb;\\n"\n$ ');
  server.defineCommand('greet', { help: 'Greets', action: (name) => server.output.write(`Hello, ${name}`) });
  assert.equal(type('.greet  you \n'), 'Hello, you');
  assert.match(type('.help\n'), /^\.greet +Greets$/m);
  assert.throws(() => repl.start({ eval() {}, breakEvalOnSigint: true }), { code: 'ERR_INVALID_REPL_EVAL_CONFIG' });

  const seen = [];
  const strict = start({ replMode: repl.REPL_MODE_STRICT, handleError: (error) => seen.push(error.name) && 'ignore' });
  assert.deepEqual([strict.type('undeclared = 1\n'), seen], ['', ['ReferenceError']]);
});

test('.save, .load and .clear', (t) => {
  const file = makeFolder(t)('saved session.js');
  const { server, type } = start({ ignoreUndefined: true });
  server.on('reset', (context) => Object.assign(context, { fresh: true }));
  type(`const twice = (n) => {\nreturn n * 2;\n}\nwrong(\n)\n.save ${file}\n.clear\n`);
  assert.equal(type('[typeof twice, fresh]\n'), "[ 'undefined', true ]\n");
  assert.equal(type(`.load ${file}\ntwice(4)\n`), '8\n');
});

test('on a terminal a paste is one input, and Ctrl+C gives up an input or a wait', () => {
  const { server, type } = start({ terminal: true, useColors: false });
  assert.match(type('\x1b[200~[1, 2]\r\t.map((n) => n * 2)\r\x1b[201~'), /\[ 2, 4 \]\n/);
  assert.match(type('.editor\r"a"\r.repeat(2)\x04'), /'aa'\n/);
  assert.match(type('[1,\r\x035\r'), /\n5\n/);
  assert.match(type('await new Promise(() => {})\r\x03'), /interrupted by `SIGINT`/);
  assert.match(type('\x03'), /To exit, press Ctrl\+C again/);
  type('\x03');
  assert.equal(server.closed, true);
});

test('history is kept in a private file, which several REPLs can share', (t) => {
  const file = makeFolder(t, { history: '' })('history');
  const open = () => {
    const opened = start({ terminal: true, useColors: false });
    opened.server.setupHistory(file);
    return opened;
  };
  const [first, second] = [open(), open()];
  first.type('1\r');
  second.type('2\r');
  first.type('[3,\r4]\r');
  assert.equal(fs.statSync(file).mode & 0o777, 0o600);
  const third = open();
  assert.deepEqual(third.server.history, ['[3,\n4]', '2', '1']);
  assert.match(third.type('\x1b[A\r'), /\[ 3, 4 \]\n/);

  const homeless = start({ terminal: true });
  homeless.server.setupHistory(`${file}/not a folder`);
  assert.match(homeless.type('6 * 7\r'), /History will not be kept: ENOTDIR.*42/s);
});
