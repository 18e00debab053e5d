// Times library calls on whichever runtime runs it. Each line of input names a call; the answer is a line with
// its CPU nanoseconds, or with what went wrong. bench/library.js drives it.

const readline = require('node:readline');
const calls = require('../library/calls.js');

const SAMPLE_MICROSECONDS = 100_000;

function cpuTime() {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** A loop of the call's own, so that the compiler treats it as it would in a program. */
function loopOf({ run, isAsync }) {
  const source = `return async (count) => {
    let result;
    for (let i = 0; i < count; i++) result = ${isAsync ? 'await' : ''} run(i);
    return result;
  }`;
  return new Function('run', source)(run);
}

async function sample(call, loop, count) {
  const start = cpuTime();
  const result = await loop(count);
  const used = cpuTime() - start;
  if (!call.check(result)) throw new Error('wrong result');
  return used;
}

/** Finds how many calls fill a sample, which also warms the compiler up. */
async function prepare(name) {
  const call = calls[name]();
  const loop = loopOf(call);
  let count = 1;
  let used = await sample(call, loop, count);
  for (let full = 0; full < 2; full += used > SAMPLE_MICROSECONDS / 2) {
    count = Math.ceil(count * Math.min(4, SAMPLE_MICROSECONDS / used));
    used = await sample(call, loop, count);
  }
  return async () => ((await sample(call, loop, count)) * 1000) / count / (call.batch ?? 1);
}

async function main() {
  const samplers = {};
  for await (const name of readline.createInterface({ input: process.stdin })) {
    try {
      samplers[name] ??= await prepare(name);
      console.log(await samplers[name]());
    } catch (error) {
      console.log(error.message.split('\n')[0]);
    }
  }
  process.exit();
}

main();
