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

const equals = (expected) => (result) => result === expected;
const hasLength = (expected) => (result) => result.length === expected;

module.exports = { equals, hasLength, json, order };
