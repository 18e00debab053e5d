// Decides whether gyre's journal of a program is as good as Node's.

const { isDeepStrictEqual } = require('node:util');
const ALLOWED = require('./allowed');
const { violations } = require('./invariants');

const entriesIn = (turns) => (name) => turns.flatMap((turn) => turn[name] ?? []);

/**
 * Whether a write completes before or after bytes arrive depends on which end is the faster, and so does
 * whether a read or a write meets a reset. This keeps the order of
 * what was read, that of what was written, and the place of every other event among them.
 */
function byDirection(entries) {
  const spans = [{ read: '', written: [] }];
  for (const entry of entries.map((each) => each.replace(/(read|write) ECONNRESET/, 'ECONNRESET'))) {
    const span = spans.at(-1);
    if (entry.startsWith('data ')) span.read += entry.slice('data '.length);
    else if (/^(end|response)/.test(entry)) span.read += `\n${entry}\n`;
    else if (/^(call|returns|drain|finish)/.test(entry)) span.written.push(entry);
    else spans.push({ entry, read: '', written: [] });
  }
  return spans;
}

/** Returns { verdict }, and if that is 'different', the first { turn, objects: [{ name, ours, theirs }] } that is. */
function judgePair(program, ourJournal, theirJournal) {
  let verdict = 'same';
  for (let turn = 0; turn < Math.max(ourJournal.length, theirJournal.length); turn++) {
    const [ourPast, theirPast] = [ourJournal, theirJournal].map((journal) => entriesIn(journal.slice(0, turn + 1)));
    const context = { program, turn, ourPast, theirPast };
    const objects = [];
    for (const name of Object.keys({ ...ourJournal[turn], ...theirJournal[turn] })) {
      const object = {
        ...context,
        name,
        ours: ourJournal[turn]?.[name] ?? [],
        theirs: theirJournal[turn]?.[name] ?? [],
      };
      const differs = () => !isDeepStrictEqual(object.ours, object.theirs);
      for (const rule of ALLOWED) {
        if (!rule.amend || !differs()) continue;
        Object.assign(object, rule.amend(object));
        if (!differs()) verdict = rule.name;
      }
      if (!differs()) continue;
      if (isDeepStrictEqual(byDirection(object.ours), byDirection(object.theirs)))
        verdict = 'a race of the two directions';
      else objects.push(object);
    }
    if (objects.length === 0) continue;
    const excuse = ALLOWED.find(({ excuses }) => excuses && objects.some(excuses));
    return excuse ? { verdict: excuse.name } : { verdict: 'different', difference: { turn, objects } };
  }
  return { verdict };
}

/** Holds each of gyre's journals to the invariants, and to the nearest of Node's. Both are lists of JSON texts. */
function judge(program, ours, theirs) {
  let outcome = { verdict: 'same' };
  for (const text of ours) {
    const journal = JSON.parse(text);
    if (program.options.isRacy) outcome = { verdict: 'held only to the invariants' };
    else if (!theirs.includes(text)) {
      const outcomes = theirs.map((other) => judgePair(program, journal, JSON.parse(other)));
      const nearness = ({ difference }) => difference?.turn ?? Infinity;
      outcome = outcomes.reduce((best, each) => (nearness(each) > nearness(best) ? each : best));
      if (outcome.difference) return outcome;
    }
    const faults = violations(program, journal);
    if (faults.length === 0) continue;
    const objects = [{ name: 'invariants', ours: faults, theirs: [] }];
    return { verdict: 'different', difference: { turn: journal.length - 1, objects } };
  }
  return outcome;
}

module.exports = { judge };
