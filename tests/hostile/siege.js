// The floods and transfers at full size, on loopback. Needs 6 GB of memory, and `ulimit -n` above the count.
// Usage: gyre siege.js [--count N] [--seconds TIMEOUT] [--gigabytes N] [WORDS OF A NAME]

const assert = require('node:assert/strict');
const { parseArgs } = require('node:util');
const { besiege, FLOODS, transfer } = require('./floods');

const text = (byDefault) => ({ type: 'string', default: byDefault });
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { count: text('10000'), seconds: text('15'), gigabytes: text('5') },
});
const isChosen = (name) => name.includes(positionals.join(' '));
const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);

async function main() {
  row('Clients that', 'Count', 'Most open', 'Memory added', 'Normal request: median', '99th percentile');
  for (const [name, flood] of Object.entries(FLOODS)) {
    if (!isChosen(name)) continue;
    // Each of these makes a thousand requests.
    const count = Math.ceil(Number(options.count) / (flood.costly ? 100 : 1));
    const { mostOpen, megabytes, latencies } = await besiege(flood, count, options.seconds * 1000);
    latencies.sort((a, b) => a - b);
    const latency = (share) => `${latencies[Math.floor(latencies.length * share)].toFixed(1)} ms`;
    row(name, count, mostOpen, `${megabytes.toFixed(0)} MB`, latency(0.5), latency(0.99));
    assert(megabytes < 100 + count * (flood.costly ? 15 : 0.5), 'that is more than a connection may hold');
  }
  for (const protocol of ['http', 'https', 'http2']) {
    const name = `send and take ${options.gigabytes} GiB by ${protocol}`;
    if (!isChosen(name)) continue;
    const megabytes = await transfer(protocol, Math.ceil(options.gigabytes * 2 ** 14));
    row(name, 1, 1, `${megabytes.toFixed(0)} MB`, '', '');
    assert(megabytes < 150, 'the body was not streamed');
  }
}

main();
