// Gives gyre and Node the same generated messages, and fails if gyre takes one that Node does not, or reads it
// differently. Usage: gyre compare.js --peers FOLDER [--count N] [--seed N]

const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { isDeepStrictEqual, parseArgs } = require('node:util');
const { Messages } = require('./messages');
const { BEHIND } = require('./witness');

const text = (byDefault) => ({ type: 'string', default: byDefault });
const { values: options } = parseArgs({ options: { peers: text(''), count: text('20000'), seed: text('1') } });
if (!options.peers) throw new Error('PEERS must name a folder that holds node');

function witness(runtime, kind, inputs) {
  const args = [path.join(__dirname, 'witness.js'), kind];
  const settings = { input: JSON.stringify(inputs), maxBuffer: Infinity, timeout: 600_000 };
  return JSON.parse(execFileSync(runtime, args, settings));
}

// A message may lack its body, if that was refused.
const isPartOf = (own, other) =>
  isDeepStrictEqual(own, 'body' in own ? other : { head: other?.head, headers: other?.headers });

for (const kind of ['requests', 'responses']) {
  const messages = new Messages(kind === 'requests', Number(options.seed));
  const inputs = Array.from({ length: Number(options.count) }, (_, index) => {
    const made = messages.make(index % 4 === 0 ? messages.pick(messages.flaws).apply : undefined);
    return (index % 8 === 0 ? made : messages.mutate(made)) + BEHIND[kind];
  });
  const own = witness(process.execPath, kind, inputs);
  const node = witness(path.join(options.peers, 'node'), kind, inputs);

  const tally = { 'both take': 0, 'both refuse': 0, 'gyre is stricter': 0, 'gyre is more lenient': 0 };
  inputs.forEach((input, index) => {
    const [ours, theirs] = [own[index], node[index]];
    if (isDeepStrictEqual(ours, theirs)) tally[ours[0]?.body === undefined ? 'both refuse' : 'both take']++;
    else if (ours.every((message, place) => isPartOf(message, theirs[place]))) tally['gyre is stricter']++;
    else if (tally['gyre is more lenient']++ < 20) console.log(JSON.stringify({ input, gyre: ours, node: theirs }));
  });
  console.log(kind, tally);
  if (tally['gyre is more lenient'] > 0) process.exitCode = 1;
}
