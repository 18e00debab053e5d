// Loads each workload for a minute, and fails on any failed request or if memory is still growing.
// Usage: gyre bench/soak.js [WORKLOAD...]

const assert = require('node:assert/strict');
const path = require('node:path');
const { Server } = require('./server.js');
const workloads = require('./workloads.js');

async function soak(name) {
  const server = await Server.start([process.execPath, path.join(__dirname, 'programs', `${name}.js`)]);
  try {
    let requests = 0;
    const sizes = Array.from({ length: 6 }, () => {
      requests += server.load(workloads[name], 10).requests;
      return Math.round(server.residentMegabytes());
    });
    await server.check(workloads[name]);
    console.log(`${name}: ${requests} requests, none failed; MB after each 10 s: ${sizes.join(' ')}`);
    assert(sizes.at(-1) <= Math.max(...sizes.slice(0, 3)) * 1.1, 'memory is growing');
  } finally {
    await server.stop();
  }
}

async function main() {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : ['express', 'fastify']) await soak(name);
}

main();
