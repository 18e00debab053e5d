// Sequences in which generated programs found gyre at odds with Node. The expected entries are Node 26's.

const assert = require('node:assert/strict');
const { after, test } = require('node:test');
const { Runtime } = require('../../../hostile/behaviour/runtime');
const { issue } = require('../../support/certificates');

const runtime = new Runtime(process.execPath, issue());
after(() => runtime.close());

/** Reads steps such as `client.write AAA callback; client.end`. */
const parse = (text) =>
  text.split('; ').map((step) => {
    const [target, ...args] = step.split(' ');
    const [, name, action] = /(.*)\.(.*)/.exec(target);
    return [name, action, ...(action === 'end' && args.length === 0 ? [null] : args)];
  });

/** `turns` are steps, or [steps, the object that arrives, its reply]. `expected` has each object's entries in the last. */
function check(title, scene, options, turns, expected) {
  test(title, async () => {
    const toTurn = ([steps, name, reply]) => ({
      steps: parse(steps),
      replies: name ? [{ on: [name, 'arrives'], steps: parse(reply) }] : [],
    });
    const program = { scene, options, turns: turns.map((turn) => toTurn([turn].flat())) };
    const [journal] = await runtime.run(program, { patience: 100 });
    const last = JSON.parse(journal)[turns.length - 1];
    for (const [name, entries] of Object.entries(expected)) assert.equal((last[name] ?? []).join(' | '), entries, name);
  });
}

const GET = 'dialer.request 1 GET; request1.end';

check(
  'a socket that is destroyed straight after end() does not finish',
  'tcp',
  {},
  ['dialer.connect', 'client.end; client.destroy'],
  { client: 'call end #1 null | close false' },
);
check(
  'destroy() cancels the TLS write of the same turn',
  'tcp',
  { secure: true },
  ['dialer.connect', 'client.write A callback; client.destroy'],
  { client: 'call write #1 "A" | callback of write #1 write ECANCELED | close false' },
);
check("'drain' comes before the callback of the write", 'http', {}, [GET, 'res1.write big callback'], {
  res1: 'call write #1 "big" | returns false | drain | callback of write #1',
});
check("a response is not finished before 'finish'", 'http', {}, [GET, 'res1.end A; res1.look'], {
  res1: 'call end #1 "A" | state headersSent writableEnded | finish | close',
});
check('a response that fails straight after end() does not finish', 'http', {}, [GET, 'res1.end; res1.fail'], {
  res1: 'call end #1 null | close',
});
check(
  'a write to the answer to HEAD is ignored',
  'http',
  {},
  ['dialer.request 1 HEAD; request1.end', 'res1.write A callback'],
  { res1: 'call write #1 "A" | callback of write #1', response1: '' },
);
check(
  'a request that is destroyed before it starts leaves its socket in the pool',
  'http client',
  { keepAlive: true },
  ['dialer.request 1 POST; request1.destroy'],
  { server: 'arrives' },
);
check(
  'a socket that is paused as soon as it is asked for stays paused',
  'http',
  { keepAlive: true },
  [GET, 'res1.end; req1.socket.pause', 'dialer.request 2 GET; request2.end'],
  { req2: '' },
);
check(
  'a socket that is first asked for after it has closed emits nothing',
  'http',
  {},
  [[GET, 'req1', 'res1.end'], 'req1.socket.resume'],
  { 'req1.socket': '' },
);
check(
  'a closing server reads the rest of a body that it has answered',
  'http',
  { keepAlive: true },
  [['dialer.request 1 POST; request1.write A', 'req1', 'res1.end; listener.close'], 'request1.end B'],
  { req1: 'data B | end | close' },
);
check(
  "a write after the end does not strand an HTTP/2 stream's earlier writes",
  'http2',
  {},
  ['dialer.connect', 'dialer.request 1 POST', 'stream1.write A; stream1.write B; stream1.end; stream1.write C'],
  { request1: 'response 200 | data AB | end' },
);
check(
  "a cork does not hold back an HTTP/2 request's earlier write",
  'http2',
  {},
  ['dialer.connect', 'dialer.request 1 POST; request1.write A; request1.cork'],
  { stream1: 'arrives | data A' },
);
