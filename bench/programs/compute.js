// A fixed amount of work a request, where waiting on the clock would scale beyond the cores.
const orders = JSON.stringify(Array.from({ length: 2000 }, (_, id) => ({ id, sku: `sku-${id}` })));

require('./on-cores.js')((_request, response) => {
  response.end(`${JSON.parse(orders).reduce((sum, order) => sum + order.id, 0)}`);
});
