// The only ways in which gyre may differ from Node. Each is in docs/compatibility.md, under "Defaults that differ on
// purpose". A rule gets { program, turn, name, ours, theirs }, the last two being an object's entries in that turn, and
// `ourPast` and `theirPast`, which give any object's entries up to and with the turn.
//
// `amend` returns the entries without the allowed difference, and the comparison goes on. After a difference that a rule
// `excuses`, the two programs are in different states, so the rest of gyre's is held only to the invariants.

const { has } = require('./invariants');
const { stepsOf } = require('./stage');

/** Removes a pattern from each entry, and the entries of which that leaves nothing. */
const without = (entries, pattern) =>
  entries.map((entry) => entry.replace(pattern, '').replace(/ $/, '')).filter(Boolean);

const CUT = /close|destroy|fail|abort/i;

function mayBeCut({ program, turn }) {
  const steps = stepsOf({ turns: program.turns.slice(0, turn + 1) });
  return program.options.ignoresBodies || steps.some(([, action]) => CUT.test(action));
}

/** Only the end of the connection ends such a response, and Node takes a reset or an abort for that. */
const isUnframed = (entries) => has(entries, /^arrives [24]00(?!.*(Content-Length|Transfer-Encoding))/);

module.exports = [
  {
    name: 'every callback is called',
    amend({ name, ours, theirs, ourPast, theirPast }) {
      const calls = (entries, write) => entries.some((entry) => `${entry} `.startsWith(`${write} `));
      const failedWrite = (entry) => /^(callback of \w+ #\d+) ./.exec(entry)?.[1];
      // Node forgets the write, or calls back only when the program next touches the object.
      const isForgotten = (write) => write && !calls(theirPast(name), write);
      const isLate = (write) => write && !calls(ours, write) && calls(ourPast(name), write);
      return {
        ours: ours.filter((entry) => !isForgotten(failedWrite(entry))),
        theirs: theirs.filter((entry) => !isLate(failedWrite(entry))),
      };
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
    name: 'each write is a chunk of its own',
    amend({ program, ours, theirs }) {
      if (!/^http( |$)/.test(program.scene)) return {};
      // The sizes are checked where a real parser reads them, in the scene 'http'.
      const sizes = /(?<=^data |^sees |\r\n)[1-9a-f][\da-f]*\r\n|(?<=writableLength)=\d+/g;
      const unframed = (entries) => without(without(entries, sizes), /\r\n/g);
      return { ours: unframed(ours), theirs: unframed(theirs) };
    },
    // To join a tick's writes, Node keeps them from the socket, so what a program does to the socket overtakes them.
    // And a reader that answers its first 'data' has by then been given all of them.
    excuses({ program, turn, name: reader }) {
      // A reader that has paused sees the order only later.
      const wasPaused = stepsOf(program).some(([name, action]) => name === reader && action === 'pause');
      const turns = program.turns.slice(wasPaused && reader === 'client' ? 0 : turn, turn + 1);
      const replies = turns.flatMap((each) => each.replies ?? []);
      const answersData = replies.some(({ on, steps }) => `${on}` === `${reader},data` && steps.length > 0);
      return [...turns, ...replies].some(({ steps: burst }) => {
        const isWrite = ([name, action]) => /^(res|request)\d$/.test(name) && action === 'write';
        if (answersData && burst.filter(isWrite).length > 1) return true;
        const first = burst.findIndex(isWrite);
        return (
          first >= 0 &&
          burst
            .slice(first)
            .some(
              ([name, action]) =>
                action === 'cork' || (name.endsWith('.socket') && /write|end|look|patch/.test(action)),
            )
        );
      });
    },
  },
  {
    name: 'a request that cannot be answered does not run',
    excuses(object) {
      const { program, name, ours, theirs } = object;
      const endsConnection = ([to, action, text]) =>
        (to.endsWith('.socket') && action === 'end') || /close|1\.0/.test(text);
      const isMissing = /^req\d$/.test(name) && ours.length === 0 && theirs.includes('arrives');
      // A server that closes on a pipelining client waits for its end, so that no reset overtakes the last response.
      const lingers = name.endsWith('.socket') && ours.includes('end') && ours.indexOf('finish') < ours.indexOf('end');
      const isEnding = mayBeCut(object) || stepsOf(program).some(endsConnection);
      return program.scene === 'http server' && (isMissing || (lingers && !theirs.includes('end'))) && isEnding;
    },
  },
  {
    name: 'a response that is short of its length ends the connection',
    excuses({ program, name, ours, theirs, ourPast }) {
      const steps = stepsOf(program);
      // The declared length counts the writes of replies that may never run.
      const isShort = ([response]) => {
        const planned = steps.filter(([to, action]) => to === response && /^(write|end)$/.test(action));
        const made = ourPast(response).filter((entry) => entry.startsWith('call '));
        const end = made.findIndex((entry) => entry.startsWith('call end'));
        return end >= 0 && end < planned.findIndex(([, action]) => action === 'end');
      };
      const declaring = steps.filter(([to, action]) => /^res\d$/.test(to) && action === 'declareLength');
      return name === 'client' && ours.includes('end') && !theirs.includes('end') && declaring.some(isShort);
    },
  },
  {
    name: 'ticks run between the pieces of one read',
    amend({ name, theirs, ourPast }) {
      // Node goes on parsing the read in which a message was destroyed.
      const wasCutAtOnce = /^(req|response)\d$/.test(name) && has(ourPast(name), /^state destroyed aborted$/);
      return wasCutAtOnce ? { theirs: without(theirs, / complete$/) } : {};
    },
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
      if (!isUnframed(ourPast(name)) || !mayBeCut(object) || !ourPast(name).includes('aborted')) return {};
      return { ours, theirs: without(theirs, / complete/) };
    },
    excuses({ program, name, ours, theirs, ourPast }) {
      // In Node, a response that is paused ends only when it is resumed.
      const isPaused = stepsOf(program).some(([to, action]) => to === name && action === 'pause');
      const endsInNode = theirs.includes('end') || (isPaused && !theirs.includes('aborted'));
      if (isUnframed(ourPast(name))) return ours.includes('aborted') && endsInNode;
      // A raw client sees the reset itself. The response to HTTP/1.0 is the only one without framing.
      const steps = stepsOf(program);
      const [, number] = steps.map(([, , text]) => /^GET \/(\d) HTTP\/1\.0/.exec(text)).find(Boolean) ?? [];
      const isDestroyed = steps.some(([to, action]) => to === `res${number}` && /destroy|fail/.test(action));
      return name === 'client' && isDestroyed && has(ours, /ECONNRESET/) && !has(theirs, /ECONNRESET/);
    },
  },
  {
    name: 'a cut HTTP/2 body does not end',
    amend(object) {
      const { program, name, ours, theirs, ourPast, theirPast } = object;
      if (program.scene !== 'http2' || !mayBeCut(object) || !ourPast(name).includes('close')) return {};
      const signs = [/ rstCode=8/];
      const lacksRestOfResponse = has(ourPast(name), /^response/) && !ourPast(name).includes('end');
      if (lacksRestOfResponse && !theirPast(name).includes('aborted')) signs.push(/^aborted$| aborted/);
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
