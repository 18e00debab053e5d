// At the top level of an ES module and after an await, promise jobs run before ticks; inside a callback ticks come first.
const order = [];
function queueBoth() {
  process.nextTick(() => order.push('tick'));
  Promise.resolve()
    .then(() => order.push('then'))
    .then(() => order.push('chained'));
  queueMicrotask(() => order.push('microtask'));
}
async function report(label) {
  await new Promise((done) => setTimeout(done, 5));
  console.log(`${label}: ${order.splice(0).join(' ')}`);
}
queueBoth();
await report('top level');
queueBoth();
await report('after await');
await new Promise((done) =>
  setImmediate(() => {
    queueBoth();
    done();
  }),
);
await report('in a callback');
