// The only ways in which gyre may differ from Node. Each is in docs/compatibility.md, under "Defaults that differ on
// purpose". A rule gets { program, name, ours, theirs, ourPast, theirPast, theirWhole }: an object's entries in the turn
// that differs, and functions that give any object's entries up to and with that turn, or in the whole program.
//
// `amend` returns the entries without the allowed difference, and the comparison goes on. After a difference that a rule
// `excuses`, the two programs are in different states, so the rest of gyre's is held only to the invariants.

const has = (entries, pattern) => entries.some((entry) => pattern.test(entry));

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
    name: "no event has another request's context",
    amend: ({ theirs }) => ({ theirs: theirs.map((entry) => entry.replace(/ in the context of .*/, '')) }),
  },
  {
    name: 'a cut body is an error',
    excuses: ({ name, ours, theirs }) =>
      /^(req|response|request|stream)\d$/.test(name) &&
      theirs.includes('end') &&
      !ours.includes('end') &&
      has(ours, /^error/),
    // Node also calls a body complete that only the end of the connection could have ended, if the reader cut it off.
    amend({ name, theirs, theirPast }) {
      const isUnframed = has(theirPast(name), /^arrives 200(?!.*(Content-Length|Transfer-Encoding))/);
      return { theirs: theirs.map((entry) => (isUnframed ? entry.replace('aborted complete', 'aborted') : entry)) };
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
    name: 'what was written is what is sent',
    excuses({ program, name, ours, theirs, theirFaults }) {
      const isGreetingLost =
        program.options.secure && ours.includes('secureConnect') && has(ours, /^data/) && !has(theirs, /^data/);
      return isGreetingLost || theirFaults().includes(`${name} reads what was not written`);
    },
  },
  {
    name: 'a closed server ends its connections',
    excuses: ({ ourPast }) => ourPast('listener').includes('call close'),
  },
];
