const assert = require('node:assert/strict');
const { test } = require('node:test');
const { setImmediate } = require('node:timers/promises');
const v8 = require('node:v8');
const vm = require('node:vm');
const { addonPath } = require('../../support/addon');

const addon = require(addonPath('values'));
const status = (message) => ({ code: 'STATUS', message });

v8.setFlagsFromString('--expose-gc');
const gc = vm.runInNewContext('gc');

/** Collects garbage until `count` finalizers have run. */
async function expectFinalized(count) {
  let seen = 0;
  while (seen < count) {
    gc();
    await setImmediate();
    seen += addon.finalized();
  }
  assert.equal(seen, count);
}

test('numbers narrow as documented', () => {
  for (const number of [0, -1.9, 2 ** 31, -(2 ** 32) - 5, 2 ** 53 + 2, 2 ** 63 + 2048, -1e30, Number.NaN, Infinity]) {
    assert.equal(addon.int32(number), number | 0);
    assert.equal(addon.uint32(number), number >>> 0);
  }
  assert.deepEqual([-2.5, 2 ** 53, -1e30, Infinity].map(addon.int64), [-2n, 2n ** 53n, -(2n ** 63n), 0n]);
  assert.equal(addon.negate(2n ** 130n + 5n), -(2n ** 130n + 5n));
  assert.throws(() => addon.int32('1'), status('A number was expected'));
});

test('a string is cut to fit, between characters', () => {
  assert.deepEqual(addon.utf8('aé€', 64), [6, 'aé€']);
  assert.deepEqual(addon.utf8('aé€', 6), [6, 'aé']);
  assert.deepEqual(addon.utf8('\ud800', 64), [3, '\ufffd']);
  assert.deepEqual(addon.latin1('café!', 5), [5, 'café']);
  assert.deepEqual(addon.utf16('a😀b', 4), [4, 'a😀']);
});

test('types, symbols, dates and coercion', () => {
  const samples = [undefined, null, true, 1.5, 'a', Symbol(), {}, () => {}, addon.external(), 1n];
  assert.deepEqual(samples.map(addon.typeOf), [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
  assert.equal(addon.symbolFor(), Symbol.for('share'));
  assert.deepEqual(addon.nextDay(new Date('2020-02-28')), new Date('2020-02-29'));
  assert.equal(addon.toNumber({ valueOf: () => 4 }), 4);
  assert.throws(() => addon.toNumber(Symbol()), TypeError);
  samples.length = 0;
  return expectFinalized(1);
});

test('properties', () => {
  const symbol = Symbol();
  const object = Object.defineProperty({ __proto__: { inherited: 1 }, 3: 0, [symbol]: 2 }, 'hidden', { value: 5 });
  addon.set(object, 'own', 4);
  assert.deepEqual([addon.get(object, symbol), addon.get('abc', 'length')], [2, 3]);
  assert.deepEqual([addon.hasOwn(object, 'own'), addon.hasOwn(object, 'inherited')], [true, false]);
  assert.deepEqual(addon.keys(object), ['3', 'own', 'inherited']);
  assert.deepEqual(addon.ownKeys(object, 0), [3, 'hidden', 'own', symbol]);
  assert.deepEqual(addon.ownKeys(object, 1 | 16), [3, 'own']);
  addon.freeze(object);
  assert.deepEqual([addon.erase([1], 0), addon.erase(object, 3)], [true, false]);
  assert.throws(() => addon.get(null, 'a'), TypeError);
  assert.throws(() => addon.hasOwn({}, 1), status('A string or symbol was expected'));
  assert.equal(addon.newArray(3).length, 3);
});

test('calls, scripts and promises', async () => {
  assert.equal(addon.call([1], Array.prototype.push, 2, 3), 3);
  assert.deepEqual(addon.construct(Set, [1]), new Set([1]));
  assert.deepEqual([addon.instanceOf([], Array), addon.instanceOf(1, Number)], [true, false]);
  assert.equal(addon.run('6 * 7'), 42);
  assert.throws(() => addon.run('6 *'), SyntaxError);
  assert.equal(addon.run.name, 'run');
  assert.equal(await addon.settled(1, 'kept'), 'kept');
  await assert.rejects(addon.settled(0, new Error('broken')), /broken/);
  assert.deepEqual(addon.escapeTwice(), ['escaped', 12]);
});

test('an exception stays pending, and stops further calls', (t) => {
  const error = new Error('thrown');
  const thrower = t.mock.fn(() => {
    throw error;
  });
  assert.deepEqual(addon.catchFrom(thrower), [10, 10, error]);
  assert.equal(thrower.mock.callCount(), 1);
  assert.throws(() => addon.call(null, thrower), error);
  assert.throws(addon.throwRange, { name: 'RangeError', code: 'E_FAR', message: 'too far' });
});

test('a class wraps native data until it is collected', async () => {
  const Counter = addon.defineCounter(Symbol.species);
  assert.deepEqual([Counter.name, Counter[Symbol.species], Counter()], ['Counter', 7, 'called']);
  (() => {
    const counter = new (class extends Counter {})();
    counter.count = 2;
    assert.deepEqual([counter.add(3), counter.count], [5, 5]);
    assert.throws(() => counter.add.call({}, 1), /Illegal invocation/);
    const emptied = addon.unwrap(new Counter());
    assert.throws(() => addon.unwrap(emptied), status('Invalid argument'));
  })();
  await expectFinalized(1);
});

test('type tags and externals', async () => {
  (() => {
    for (const value of [Object.freeze({}), addon.external()]) {
      assert.equal(addon.hasTag(value, 0), false);
      addon.tag(value, 0);
      assert.deepEqual([addon.hasTag(value, 0), addon.hasTag(value, 1)], [true, false]);
      assert.throws(() => addon.tag(value, 1), status('Invalid argument'));
    }
    assert.equal(addon.readExternal(addon.external()), 'lent');
  })();
  await expectFinalized(2);
});

test('a reference holds its value only while it is counted', async () => {
  addon.keep(addon.external());
  gc();
  assert.equal(addon.readExternal(addon.kept()), 'lent');
  assert.equal(addon.weaken(), 0);
  await expectFinalized(1);
  assert.equal(addon.kept(), undefined);
  addon.keep('primitive');
  assert.deepEqual([addon.kept(), addon.weaken(), addon.kept()], ['primitive', 0, undefined]);
});

test('typed arrays stay inside their buffers', () => {
  const { buffer } = Uint8Array.from({ length: 24 }, (_, index) => index);
  const types = [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array];
  types.push(Float32Array, Float64Array, BigInt64Array, BigUint64Array, Float16Array);
  for (const [type, Type] of types.entries()) {
    const array = addon.newTypedArray(type, 2, buffer, 8);
    assert.deepEqual(array, new Type(buffer, 8, 2));
    assert.deepEqual(addon.describeArray(array), [type, 2, 8, buffer, 8]);
  }
  assert.throws(() => addon.newTypedArray(5, 1, buffer, 2), { code: 'ERR_NAPI_INVALID_TYPEDARRAY_ALIGNMENT' });
  assert.throws(() => addon.newTypedArray(5, 5, buffer, 8), { code: 'ERR_NAPI_INVALID_TYPEDARRAY_LENGTH' });
  assert.equal(addon.newDataView(2, buffer, 22).getUint16(0), 22 * 256 + 23);
  assert.throws(() => addon.newDataView(3, buffer, 22), { code: 'ERR_NAPI_INVALID_DATAVIEW_ARGS' });
});

test("an addon's memory goes back when its buffer is collected or detached", async () => {
  assert.deepEqual(addon.copyBuffer(), Buffer.from('copy'));
  addon.lendBuffer();
  const lent = addon.lendBuffer();
  await expectFinalized(1);
  assert.deepEqual(lent, Buffer.from('lent'));
  assert.throws(() => structuredClone(lent, { transfer: [lent.buffer] }), { name: 'DataCloneError' });
  addon.detach(lent.buffer);
  await expectFinalized(1);
  assert.equal(lent.length, 0);
  const memory = new WebAssembly.Memory({ initial: 1 });
  assert.throws(() => addon.detach(memory.buffer), status('A detachable arraybuffer was expected'));
});

test("an instance of an addon's class is cloned as a plain object", () => {
  const Counter = addon.defineCounter(Symbol.species);
  assert.deepEqual(structuredClone(Object.assign(new Counter(), { own: 1 })), { own: 1 });
});

test("an addon's error does not take the place of a timeout", () => {
  const source = 'for (;;) try { addon.call(null, () => { for (;;); }) } catch {}';
  assert.throws(() => vm.runInNewContext(source, { addon }, { timeout: 10 }), { code: 'ERR_SCRIPT_EXECUTION_TIMEOUT' });
});
