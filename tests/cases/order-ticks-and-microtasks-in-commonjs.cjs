// In CommonJS ticks run before promise jobs, each queue drains fully before the other, and both drain between timers and immediates.
const order = [];
const note = (name) => () => order.push(name);
const flush = (label) => console.log(`${label}: ${order.splice(0).join(' ')}`);
const both = (name) => () => {
  order.push(name);
  queueMicrotask(note(`${name}-job`));
  process.nextTick(note(`${name}-tick`));
};

Promise.resolve().then(() => {
  order.push('job1');
  process.nextTick(note('tick-from-job'));
});
queueMicrotask(note('job2'));
process.nextTick(() => {
  order.push('tick1');
  queueMicrotask(note('job-from-tick'));
  process.nextTick(note('tick-from-tick'));
});
process.nextTick(note('tick2'));
order.push('sync');

setImmediate(() => {
  flush('start');
  setTimeout(both('timerA'), 1);
  setTimeout(both('timerB'), 1);
  setTimeout(() => {
    flush('timers');
    require('node:fs').stat(__filename, () => {
      setTimeout(() => {
        order.push('timer');
        flush('after io');
      }, 0);
      setImmediate(both('immediateA'));
      setImmediate(both('immediateB'));
      both('io')();
    });
  }, 20);
});
