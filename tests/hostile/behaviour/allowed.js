// The only ways in which gyre may differ from Node. Each is in docs/compatibility.md, under "Defaults that differ on
// purpose". A rule gets { program, turn, name, ours, theirs }, the last two being an object's entries in that turn, and
// `ourPast`, `theirPast` and `theirWhole`, which give any object's entries up to and with the turn, or in all turns.
//
// `amend` returns the entries without the allowed difference, and the comparison goes on. After a difference that a rule
// `excuses`, the two programs are in different states, so the rest of gyre's is held only to the invariants.

const { has } = require('./invariants');
const { stepsOf } = require('./stage');

/** Removes a pattern from each entry, and the entries of which that leaves nothing. */
const without = (entries, pattern) => entries.map((entry) => entry.replace(pattern, '').trim()).filter(Boolean);

const CUT = /close|destroy|fail|abort/i;

function mayBeCut({ program, turn }) {
  const steps = stepsOf({ turns: program.turns.slice(0, turn + 1) });
  return program.options.ignoresBodies || steps.some(([, action]) => CUT.test(action));
}

module.exports = [
  {
    name: 'every callback is called',
    amend({ name, ours, theirWhole }) {
      const isDroppedByNode = (entry) => {
        const failed = /^(callback of \w+ #\d+) ./.exec(entry)?.[1];
        return failed && !theirWhole(name).some((other) => `${other} `.startsWith(`${failed} `));
      };
      return { ours: ours.filter((entry) => !isDroppedByNode(entry)) };
    },
  },
  {
    name: 'what happens once is emitted once',
    amend({ name, ours, theirs, ourPast, theirPast }) {
      const withoutRepeats = (entries, past) =>
        entries.filter((entry, index) => {
          const isRepeat = past.slice(0, past.length - entries.length + index).includes(entry);
          return !(isRepeat && /^(goaway 0|close)$/.test(entry));
        });
      return { ours: withoutRepeats(ours, ourPast(name)), theirs: withoutRepeats(theirs, theirPast(name)) };
    },
  },
  {
    name: "no event has another request's context",
    amend: ({ theirs }) => ({ theirs: without(theirs, / in the context of .*/) }),
  },
  {
    name: "'finish' says whether an HTTP/2 body left",
    amend({ program, name, ours, theirs, ourPast }) {
      if (program.scene !== 'http2' || !ourPast(name).includes('close')) return {};
      const outcome = /^finish$| writableFinished|(?<=^callback of \w+ #\d+) .*/;
      return { ours: without(ours, outcome), theirs: without(theirs, outcome) };
    },
  },
  {
    name: 'a cut HTTP/1 body does not end',
    amend(object) {
      const { name, ours, theirs, ourPast } = object;
      // Only the end of the connection ends such a body, and Node takes a reset or an abort for that.
      const isUnframed = has(ourPast(name), /^arrives 200(?!.*(Content-Length|Transfer-Encoding))/);
      if (!isUnframed || !mayBeCut(object) || !ourPast(name).includes('aborted')) return {};
      const outcome = /^(end|aborted|error aborted)$| (aborted|complete|readableEnded)/g;
      return { ours: without(ours, outcome), theirs: without(theirs, outcome) };
    },
  },
  {
    name: 'a cut HTTP/2 body does not end',
    amend(object) {
      const { program, name, ours, theirs, ourPast, theirPast } = object;
      if (program.scene !== 'http2' || !mayBeCut(object) || !ourPast(name).includes('close')) return {};
      const signs = [/ rstCode=8/];
      if (!ourPast(name).includes('end')) {
        signs.push(/^(end|error ERR_STREAM_PREMATURE_CLOSE)$| (complete|readableEnded)/);
        if (theirPast(name).includes('end')) signs.push(/^error ERR_HTTP2_STREAM_ERROR| rstCode=\d/);
        if (/^req\d/.test(name)) signs.push(/^error .*| destroyed/);
      }
      const outcome = new RegExp(signs.map(({ source }) => source).join('|'), 'g');
      return { ours: without(ours, outcome), theirs: without(theirs, outcome) };
    },
  },
  {
    name: 'an unread HTTP/2 body is kept only if it is whole',
    excuses({ program, turn, ours, theirs }) {
      const actions = stepsOf({ turns: program.turns.slice(0, turn + 1) }).map(([, action]) => action);
      const isUnread = program.scene === 'http2' && (program.options.ignoresBodies || actions.includes('pause'));
      return isUnread && (has(actions, CUT) || ours.includes('close') !== theirs.includes('close'));
    },
  },
  {
    name: 'a socket can be ended or reset at any time',
    excuses({ program, name, theirs, ourPast, theirPast }) {
      const wasAccepted = (past) => past('server').includes('arrives');
      const endedEarly = program.options.secure && name === 'server' && wasAccepted(ourPast) && !wasAccepted(theirPast);
      return endedEarly || has(theirs, /^error reset EINVAL/);
    },
  },
  {
    name: "a TLS server's greeting is sent",
    excuses({ program, ours, theirs }) {
      const hasGreeting = (entries) => entries.includes('secureConnect') && has(entries, /^data/);
      return program.options.secure && hasGreeting(ours) && !hasGreeting(theirs);
    },
  },
  {
    name: 'a closed server ends its connections',
    excuses: ({ ourPast }) => ourPast('listener').includes('call close'),
  },
];
