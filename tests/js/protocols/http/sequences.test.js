// Sequences in which generated programs found gyre at odds with Node. The expected entries are Node 26's.

const assert = require('node:assert/strict');
const { after, test } = require('node:test');
const { Runtime } = require('../../../hostile/behaviour/runtime');
const { issue } = require('../../support/certificates');

const runtime = new Runtime(process.execPath, issue());
after(() => runtime.close());

/** Reads steps such as `client.write AAA callback; client.end`. A `·` stands for a space inside an argument. */
const parse = (text) =>
  text.split('; ').map((step) => {
    const [target, ...args] = step.split(' ').map((word) => word.replaceAll('·', ' '));
    const [, name, action] = /(.*)\.(.*)/.exec(target);
    if (action === 'setTimeout') return [name, action, Number(args[0])];
    return [name, action, ...(action === 'end' && args.length === 0 ? [null] : args)];
  });

/**
 * `turns` are steps, or [steps, an object and its event ('arrives' if none), the reply].
 * `expected` has each object's entries in the last turn.
 */
function check(title, scene, options, turns, expected) {
  test(title, async () => {
    const toTurn = ([steps, name, reply]) => ({
      steps: parse(steps),
      replies: name ? [{ on: [...name.split(' '), 'arrives'].slice(0, 2), steps: parse(reply) }] : [],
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

/** The step with which a raw client sends these texts at once. */
const send = (...texts) => `client.write ${texts.join('').replaceAll(' ', '·')}`;
const head = (method, number, fields = '') => `${method} /${number} HTTP/1.1\r\nHost: a\r\n${fields}\r\n`;
const CHUNKED = 'Transfer-Encoding: chunked\r\n';
const CLOSE = 'Connection: close\r\n';
const UPGRADE = 'Connection: upgrade\r\nUpgrade: a\r\n';
const TWO_GETS = send(head('GET', 1), head('GET', 2));

check(
  'a client is seen to hang up while a long response waits for its turn',
  'http server',
  {},
  ['dialer.connect', [TWO_GETS, 'req2', 'res2.write huge'], 'client.destroy'],
  { res1: 'close', res2: 'close' },
);
check(
  'the request behind a long response that waits for its turn is run',
  'http server',
  {},
  ['dialer.connect', [TWO_GETS, 'req2', 'res2.end big'], send(head('GET', 3))],
  { req3: 'arrives | end | close' },
);
check(
  "a pipelined request's body is read once the response before it has drained",
  'http server',
  {},
  [
    'dialer.connect',
    `client.pause; ${send(head('GET', 1))}`,
    `res1.write huge${'; res1.write huge'.repeat(15)}`,
    send(head('POST', 2, CHUNKED)),
    send('4\r\nbody'),
    'client.resume',
  ],
  { req2: 'data body' },
);
check(
  'a body that is being read gets what has arrived, though its response ends the connection',
  'http server',
  {},
  ['dialer.connect', [send(head('POST', 1, CLOSE + CHUNKED), '4\r\nbody'), 'req1', 'res1.end']],
  { req1: 'arrives | data body' },
);
check(
  'a server does not wait for the end of a client that has sent its last request',
  'http server',
  { clientHalfOpen: true },
  ['dialer.connect', send(head('GET', 1), head('GET', 2, CLOSE)), 'req1.socket.resume; res2.end; res1.end'],
  { 'req1.socket': 'finish | close false' },
);
check(
  'the end of an upgraded socket does not abort a whole request that came before',
  'http server',
  { takesUpgrades: true, ignoresBodies: true },
  ['dialer.connect', send(head('GET', 1)), send(head('GET', 2, UPGRADE)), 'server.destroy'],
  { req1: '', res1: 'close' },
);
check(
  'a cork after the end does not hold back what the socket sends next',
  'http server',
  { takesUpgrades: true },
  [
    'dialer.connect',
    [send(head('GET', 1)), 'req1', 'res1.end; res1.cork'],
    send(head('GET', 2, UPGRADE)),
    'server.write A',
  ],
  { client: 'data A' },
);
check(
  "a socket emits 'drain' before the response that filled it ends it",
  'http',
  {},
  [GET, 'req1.socket.resume; res1.write big; res1.end'],
  { 'req1.socket': 'drain | finish | close false' },
);
check(
  "a socket that is first asked for after a long write emits 'drain'",
  'http',
  { keepAlive: true },
  [GET, 'res1.end big; req1.socket.resume'],
  { 'req1.socket': 'drain' },
);
check(
  'a write that is lost is called back before one that is refused',
  'http',
  {},
  [GET, 'res1.write A callback; res1.fail; res1.write B callback'],
  {
    res1: 'call write #1 "A" | call write #2 "B" | returns false | callback of write #1 on purpose | callback of write #2 ERR_STREAM_DESTROYED | close',
  },
);
check(
  "over TLS, a write after the end is reported before 'finish'",
  'http',
  { secure: true },
  [GET, 'res1.end A; res1.write B'],
  { res1: 'call end #1 "A" | call write #2 "B" | returns false | error ERR_STREAM_WRITE_AFTER_END | finish | close' },
);
check(
  "a TLS write inside 'data' is not cancelled by destroy()",
  'tcp',
  { secure: true },
  ['dialer.connect', ['client.end A', 'server data', 'server.write B callback; server.destroy']],
  { server: 'data A | call write #1 "B" | callback of write #1 | close false' },
);
check(
  "'abort' comes before 'close' if the request's socket has just been destroyed",
  'http',
  { keepAlive: true },
  [[GET, 'req1', 'res1.end'], 'dialer.request 2 POST; request2.abort; request1.socket.destroy'],
  { request2: 'abort | close' },
);
check(
  'a response that has ended does not time out',
  'http',
  { keepAlive: true },
  [['dialer.request 1 POST; request1.write A', 'req1', 'res1.end'], 'response1.setTimeout 1'],
  { response1: '' },
);
check(
  'a write that the kernel has in part is cancelled, whatever destroyed its response',
  'http server',
  {},
  [
    'dialer.connect',
    `client.pause; ${send(head('GET', 1))}`,
    `${'res1.write huge; '.repeat(15)}res1.write huge callback`,
    'res1.fail',
  ],
  { res1: 'callback of write #16 write ECANCELED | close' },
);
check(
  "a client's paused socket hears of the server's end",
  'http',
  {},
  [[GET, 'req1', 'res1.write A'], 'request1.socket.pause', 'res1.destroy'],
  { response1: 'aborted | error aborted | close' },
);
check(
  "a request's error comes before the callback of the write that it lost",
  'http client',
  {},
  ['dialer.request 1 POST', 'request1.write A callback; request1.fail'],
  { request1: 'call write #1 "A" | error on purpose | callback of write #1 on purpose | close' },
);
check(
  'a socket that is first asked for after a reset has not ended',
  'http server',
  {},
  ['dialer.connect', [send(head('GET', 1)), 'req1', 'res1.end'], 'client.resetAndDestroy', 'req1.socket.look'],
  { 'req1.socket': 'state destroyed readyState=closed' },
);
check(
  'a write that waited for the connection finds the socket closed by an earlier reset',
  'tcp',
  {},
  ['dialer.connect; client.resetAndDestroy; client.write A callback'],
  { client: 'arrives | call write #1 "A" | connect | callback of write #1 ERR_SOCKET_CLOSED | close false' },
);

for (const [steps, state, options = {}] of [
  ['res1.write A; res1.cork', 'headersSent writableLength writableCorked=2'],
  ['res1.flushHeaders; res1.write ', 'headersSent writableCorked=1'],
  ['req1.socket.patch; res1.write A', 'headersSent writableLength writableCorked=1'],
  ['res1.write A; req1.socket.destroy', 'headersSent writableLength writableCorked=1'],
  ['res1.cork; res1.write A; res1.destroy', 'destroyed headersSent'],
  ['res1.end A', 'headersSent writableEnded writableLength', { secure: true }],
]) {
  test(`a response's state after ${steps}${options.secure ? ', over TLS' : ''}`, async () => {
    const turns = [GET, `${steps}; res1.look`].map((turn) => ({ steps: parse(turn) }));
    const [journal] = await runtime.run({ scene: 'http', options, turns }, { patience: 100 });
    const seen = JSON.parse(journal)[1].res1.find((entry) => entry.startsWith('state'));
    // Node frames a tick's writes only when it sends them, so the sizes differ.
    assert.equal(seen.replace(/(?<=writableLength)=\d+/, ''), `state ${state}`);
  });
}
