// What must hold of any journal, with no peer to compare it with.

const ONCE = /^(arrives|connect|secureConnect|response|socket|end|finish|abort|aborted|error|close)\b/;

const has = (entries, pattern) => entries.some((entry) => pattern.test(entry));

/** Who writes what an object reads. Where one end speaks raw HTTP, the bytes are not those of any one writer. */
function writerOf(name, { scene, options }) {
  const [, role, number] = /^([a-z]+)(\d?)$/.exec(name) ?? [];
  const writers = {
    tcp: { client: 'server', server: 'client' },
    http: { req: 'request', response: 'res' },
    http2: { req: 'request', stream: 'request', request: options.compatible ? 'res' : 'stream' },
  };
  return writers[scene]?.[role] && writers[scene][role] + number;
}

/** All that was written up to the first `end`, in the words that a reader would have for it. */
function written(entries) {
  const untilFinish = entries.includes('finish') ? entries.slice(0, entries.indexOf('finish')) : entries;
  const calls = untilFinish.flatMap((entry) => [/^call (write|end) #\d+ (.*)$/.exec(entry)]).filter(Boolean);
  const count = calls.findIndex(([, method]) => method === 'end') + 1 || calls.length;
  const words = (text) => (/^(medium|big|huge)$/.test(text) ? `<${text}>` : Buffer.from(text).latin1Slice());
  return calls
    .slice(0, count)
    .map(([, , text]) => words(JSON.parse(text) ?? ''))
    .join('');
}

function* checkObject(entries) {
  // Each write after the end is a mistake of its own.
  const events = entries.flatMap((entry) => (entry.includes('WRITE_AFTER_END') ? [] : (ONCE.exec(entry)?.[1] ?? [])));
  for (const event of new Set(events))
    if (events.indexOf(event) !== events.lastIndexOf(event)) yield `emits '${event}' twice`;

  const callbacks = entries.filter((entry) => entry.startsWith('callback')).map((entry) => entry.split(' '));
  const numbers = callbacks.map((words) => words[3]);
  if (new Set(numbers).size < numbers.length) yield 'calls a callback twice';
  const done = callbacks.filter((words) => words.length === 4).map((words) => Number(words[3].slice(1)));
  if (done.some((number, index) => number < done[index - 1])) yield 'calls callbacks out of order';

  const end = entries.indexOf('end');
  if (end >= 0 && entries.slice(end).some((entry) => entry.startsWith('data'))) yield "emits 'data' after 'end'";
  if (entries.some((entry) => entry.includes('CORRUPT'))) yield 'reads corrupt bytes';
  if (entries.some((entry) => entry.includes('in the context of'))) yield "sees another exchange's context";
}

function* checkTransfer(reader, writer, isMessage) {
  const received = reader.flatMap((entry) => (entry.startsWith('data ') ? entry.slice(5) : [])).join('');
  const sent = written(writer);
  if (!sent.startsWith(received)) yield 'reads what was not written';
  // A socket's end says only that the peer has gone, unless the peer was told that all its bytes had left.
  const isClaimedWhole = isMessage || (writer.includes('finish') && writer.some((each) => /^call end/.test(each)));
  const hasBegun = has(reader, /^(arrives|response)/);
  const isClean = hasBegun && reader.includes('end') && !reader.some((entry) => /^(error|aborted)/.test(entry));
  const wasMisused = writer.some((entry) => entry.includes('WRITE_AFTER_END'));
  if (isClaimedWhole && isClean && !wasMisused && received !== sent) yield 'takes a cut body for a whole one';
}

/** Returns a sentence for each fault in a journal. */
function violations(program, journal) {
  const entriesOf = (name) => journal.flatMap((turn) => turn[name] ?? []);
  return [...new Set(journal.flatMap(Object.keys))].flatMap((name) => {
    if (name === 'process') return entriesOf(name).map((entry) => `process: ${entry}`);
    const writer = writerOf(name, program);
    const faults = [...checkObject(entriesOf(name))];
    const isIgnored = program.options.ignoresBodies && /^(req|stream)\d/.test(name);
    if (writer && !isIgnored)
      faults.push(...checkTransfer(entriesOf(name), entriesOf(writer), program.scene === 'http'));
    return faults.map((fault) => `${name} ${fault}`);
  });
}

module.exports = { has, violations };
