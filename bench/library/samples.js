const order = (id) => ({
  id,
  customer: { name: 'Ada Example', email: 'ada@example.com' },
  paid: true,
  items: [
    { sku: 'A-100', count: 2, price: 9.5 },
    { sku: 'B-220', count: 1, price: 120 },
  ],
});

/** `size` characters of JSON, as compressible as an API's reply. */
function json(size) {
  const orders = Array.from({ length: Math.ceil(size / 100) }, (_, i) => order(i * 7919));
  return JSON.stringify(orders).slice(0, size);
}

const SHORT = '{"message":"Hello, World!"}';

/** Varies the input, so that the compiler cannot work the answer out beforehand. */
function over(inputs, call, check) {
  return { run: (i) => call(inputs[i & 1]), check };
}
const twice = (text) => [text, text.replace('a', 'b')].map((each) => Buffer.from(each).toString());

const equals = (expected) => (result) => result === expected;
const hasLength = (expected) => (result) => result.length === expected;

module.exports = { equals, hasLength, json, order, over, SHORT, twice };
