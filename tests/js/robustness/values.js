// Arguments that a careless or hostile caller might pass. Each is made anew for every call.

/** What the getters among the arguments do when they are read. */
const sabotage = new Set();
function spring() {
  for (const action of sabotage) action();
  sabotage.clear();
}

function doomed(size) {
  const memory = new ArrayBuffer(size);
  sabotage.add(() => memory.detached || memory.transfer(0));
  return Buffer.from(memory).fill(97);
}

function shrinking(size, length) {
  const memory = new ArrayBuffer(size, { maxByteLength: size });
  sabotage.add(() => memory.detached || memory.resize(1));
  return Buffer.from(memory, 8, length).fill(97);
}

function sprung(value) {
  spring();
  return value;
}

function revoked() {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  return proxy;
}

function lying(bytes, size) {
  const claim = { value: size };
  return Object.defineProperties(bytes, { length: claim, byteLength: claim, byteOffset: claim });
}

const BYTES = [
  () => Buffer.alloc(0),
  () => Buffer.from('some text, 24 bytes long'),
  () => Buffer.alloc(70_000, 0xf0),
  () => new Uint16Array(5),
  () => new Float64Array(3),
  () => new DataView(new ArrayBuffer(16), 3),
  () => new ArrayBuffer(16),
  () => new SharedArrayBuffer(16),
  () => Buffer.from(new SharedArrayBuffer(32)),
  () => new Uint8Array(new SharedArrayBuffer(8, { maxByteLength: 64 })),
  () => doomed(1 << 18),
  () => doomed(128).buffer,
  () => shrinking(1 << 16),
  () => shrinking(1 << 16, 1 << 15),
  () => sprung(doomed(128)),
  () => sprung(doomed(128).buffer),
  () => sprung(shrinking(128, 64)),
  () => lying(Buffer.alloc(8), 1 << 16),
  () => lying(Buffer.alloc(8), -1),
];

const NUMBERS = [0, 1, 2, 7, 64, 4096, -1, -0, 0.5, NaN, Infinity, -Infinity]
  .concat(2 ** 31 - 1, 2 ** 31, -(2 ** 31), 2 ** 32 - 1, 2 ** 32, 2 ** 53 - 1, -(2 ** 53), 1e300, 1n, -1n, 2n ** 64n)
  .map((number) => () => number);

const STRINGS = ['', 'a', 'utf8', 'hex', 'base64', 'utf16le', 'latin1', 'buffer', 'sha256', 'shake128', '\0', '\ud800']
  .concat('%', '%E0%A4%A', '%s%d%o%j', 'é€😀', 'x'.repeat(70_000), 'http://a:b@localhost:1/p?q=1#f', 'text/html;a=b')
  .map((text) => () => text);

const OTHERS = [
  ...[undefined, undefined, null, true, false, Symbol('symbol')].map((value) => () => value),
  () => () => {},
  () => () => sprung(1),
  () => ({}),
  () => Object.create(null),
  () => Object.create(Buffer.prototype),
  () => [],
  () => new Array(3),
  () => new Map([[1, 2]]),
  () => new Date(NaN),
  () => new Error('an argument'),
  () => revoked(),
  () => ({ valueOf: () => sprung(4), toString: () => sprung('utf8') }),
  () => ({ valueOf: () => sprung(4096), toString: () => sprung('a') }),
  () => ({ length: -1 }),
];

/** Returns a function that draws an argument. Options objects never have the keys in `withheld`. */
function makeDrawer(random, withheld = [], accepts = () => true) {
  function from(makers) {
    const value = makers[random(makers.length)]();
    return accepts(value) ? value : from(makers);
  }
  const simple = () => from([BYTES, BYTES, NUMBERS, NUMBERS, STRINGS, OTHERS][random(6)]);

  // It answers to any key, so that no list of each function's options is needed.
  const options = () =>
    new Proxy(
      {},
      {
        get(_, key) {
          if (typeof key === 'symbol' || withheld.includes(key) || random(4) > 0) return undefined;
          if (random(3) === 0) spring();
          return key === 'length' ? random(9) : simple();
        },
      },
    );
  const list = () => Object.defineProperty([from(BYTES), simple()], 2, { get: () => sprung(from(BYTES)) });

  const draw = () => ([options, options, list][random(12)] ?? simple)();
  return Object.assign(draw, { bytes: () => from(BYTES), options, random });
}

/** Neither a count of rounds nor a size of number that would take long. */
function isCheap(value) {
  if (typeof value === 'number') return !(value > 64 && value <= 2 ** 32);
  if (ArrayBuffer.isView(value)) return value.buffer.byteLength < 1024;
  return typeof value !== 'string' || value.length < 1024;
}

module.exports = { doomed, isCheap, makeDrawer, sabotage, shrinking, spring };
