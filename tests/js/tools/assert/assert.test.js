const assert = require('node:assert');
const { test } = require('node:test');
const { stripVTControlCharacters } = require('node:util');

function messageOf(failing) {
  try {
    failing();
  } catch (error) {
    if (error instanceof assert.AssertionError) return stripVTControlCharacters(error.message);
    throw error;
  }
}

test('the three kinds of deep equality', () => {
  const ring = (value) => {
    const node = { value };
    node.next = node;
    return node;
  };
  const lasso = () => {
    const head = { value: 1, next: { value: 2 } };
    return [head, head.next];
  };
  const [toHead, toTail] = [0, 1].map((target) => {
    const nodes = lasso();
    nodes[1].next = nodes[target];
    return nodes[0];
  });
  const cases = [
    [{ a: [Number.NaN] }, { a: [Number.NaN] }, 'loose strict partial'],
    [ring(1), ring(1), 'loose strict partial'],
    [new Set([{ a: 1 }, { a: 2 }]), new Set([{ a: 2 }, { a: 1 }]), 'loose strict partial'],
    [new Map([[1, 0]]), new Map([['1', false]]), 'loose'],
    [Object.create(null), {}, 'loose partial'],
    [{ a: [1, 2, 3], b: 1 }, { a: [1, 3] }, 'partial'],
    [toHead, toTail, ''],
    [ring(1), { next: { next: { value: 1 } } }, 'partial'],
    [new Event('a'), new Event('b'), ''],
    [new Set([{}, {}]), new Set([{}, []]), ''],
    [new Array(1), [undefined], ''],
    [new Error('a', { cause: 1 }), new Error('a', { cause: 2 }), ''],
    [new Uint8Array([1]), new Int8Array([1]), ''],
    [new URL('http://a.test'), new URL('http://b.test'), ''],
  ];
  const kinds = { loose: assert.deepEqual, strict: assert.deepStrictEqual, partial: assert.partialDeepStrictEqual };
  for (const [i, [a, b, expected]] of cases.entries()) {
    const passing = Object.keys(kinds).filter((kind) => messageOf(() => kinds[kind](a, b)) === undefined);
    assert.strictEqual(passing.join(' '), expected, `case ${i}`);
  }
});

test('a failure shows what differs', () => {
  assert.strictEqual(
    messageOf(() => assert.strictEqual(1, 2)),
    'Expected values to be strictly equal:\n\n1 !== 2\n',
  );
  assert.strictEqual(
    messageOf(() => assert.deepStrictEqual({ a: 1 }, { a: 1, b: 2 }, 'size %d', 2)),
    'size 2\n+ actual - expected\n\n  {\n    a: 1,\n-   b: 2\n  }\n',
  );
});

test('ok() quotes its call', () => {
  const message = messageOf(() => assert.ok(/[)]/.test('(') && ')'));
  assert.strictEqual(message, "The expression evaluated to a falsy value:\n\n  assert.ok(/[)]/.test('(') && ')')\n");
});

test('throws and rejects check what was thrown', async () => {
  const fail = () => {
    throw new TypeError('wrong');
  };
  assert.throws(fail, { name: 'TypeError', message: /^wr/ });
  assert.match(
    messageOf(() => assert.throws(fail, RangeError)),
    /instance of "RangeError". Received "TypeError"/,
  );
  assert.match(
    messageOf(() => assert.throws(fail, { code: undefined })),
    /- {3}code: undefined/,
  );
  assert.strictEqual(
    messageOf(() => assert.throws(() => {}, TypeError)),
    'Missing expected exception (TypeError).',
  );
  await assert.rejects(assert.rejects(Promise.resolve()), { message: 'Missing expected rejection.' });
});

test('an Assert instance has its own settings', () => {
  const lenient = new assert.Assert({ skipPrototype: true });
  lenient.deepEqual(Buffer.from([1]), new Uint8Array([1]));
  assert.throws(() => lenient.equal(1, '1'), { operator: 'strictEqual' });
});

test('a module namespace equals a tagged object with its exports', async () => {
  const namespace = await import('data:text/javascript,export const a = 1');
  const tagged = (a) => Object.defineProperty({ __proto__: null, a }, Symbol.toStringTag, { value: 'Module' });
  assert.deepStrictEqual(namespace, tagged(1));
  assert.notDeepStrictEqual(namespace, tagged(2));
  assert.notDeepStrictEqual(namespace, { __proto__: null, a: 1 });
});
