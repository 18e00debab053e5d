// Clients that are slow or greedy, and a siege of one local server by many of them.

const assert = require('node:assert/strict');
const { fork } = require('node:child_process');
const { once } = require('node:events');
const http = require('node:http');
const http2 = require('node:http2');
const https = require('node:https');
const net = require('node:net');
const path = require('node:path');
const { Readable } = require('node:stream');
const { text } = require('node:stream/consumers');
const { setTimeout: sleep } = require('node:timers/promises');
const tls = require('node:tls');
const { issue } = require('../js/support/certificates');
const {
  END_HEADERS,
  END_STREAM,
  frame,
  HEADERS,
  PREFACE,
  REQUEST,
  RST_STREAM,
  SETTINGS,
  times,
  WINDOW_UPDATE,
} = require('../js/support/http2-frames');

const get = (route) => `GET /${route} HTTP/1.1\r\nHost: a\r\n\r\n`;
const open = (id) => frame(HEADERS, END_HEADERS | END_STREAM, id, REQUEST);
const initialWindow = (...bytes) => frame(SETTINGS, 0, 0, [0, 4, ...bytes]);

// `first` is sent at once, and `again` now and then for as long as the server lets it. None of them reads. Those that
// fill the kernel's buffers use a Unix socket, whose buffers are small and are not the whole machine's TCP memory.
const FLOODS = {
  'send nothing': { protocol: 'http' },
  'trickle a head': { protocol: 'http', first: 'GET / HTTP/1.1\r\nA: ', again: 'a' },
  'trickle blank lines': { protocol: 'http', first: get('ok'), again: '\r\n' },
  'trickle a body': {
    protocol: 'http',
    first: 'PUT /upload HTTP/1.1\r\nHost: a\r\nContent-Length: 9999\r\n\r\n',
    again: 'a',
  },
  'never read': { protocol: 'http', unix: true, first: get('download/1e9') },
  'pipeline without end': {
    protocol: 'http',
    unix: true,
    first: get('page').repeat(500),
    again: get('page').repeat(500),
  },
  'trickle a TLS handshake': { protocol: 'https', first: Buffer.of(22, 3, 1, 0x20, 0), again: '\x01' },
  'never read over TLS': { protocol: 'https', unix: true, secure: true, first: get('download/1e9') },
  'trickle an HTTP/2 frame': {
    protocol: 'http2',
    first: Buffer.concat([PREFACE, frame(HEADERS, 0, 1, Buffer.alloc(9999)).subarray(0, 9)]),
    again: '\x20',
  },
  'reset HTTP/2 streams': {
    protocol: 'http2',
    unix: true,
    costly: true,
    first: Buffer.concat([PREFACE, ...times(1500, (id) => [open(id), frame(RST_STREAM, 0, id, [0, 0, 0, 8])])]),
  },
  'never read HTTP/2': {
    protocol: 'http2',
    unix: true,
    first: Buffer.concat([PREFACE, initialWindow(127, 0, 0, 0), frame(WINDOW_UPDATE, 0, 0, [127, 0, 0, 0]), open(1)]),
  },
  'open no HTTP/2 window': { protocol: 'http2', first: Buffer.concat([PREFACE, initialWindow(0, 0, 0, 0), open(1)]) },
  'open HTTP/2 streams without end': {
    protocol: 'http2',
    costly: true,
    first: Buffer.concat([PREFACE, initialWindow(0, 0, 0, 0), ...times(900, open)]),
  },
};

let credentials;

class Victim {
  static async start({ protocol, unix }, timeout) {
    const victim = new Victim();
    credentials ??= issue();
    const { key, cert, ca } = credentials;
    Object.assign(victim, { protocol, timeout });
    victim.child = fork(path.join(__dirname, 'victim.js'), { execArgv: ['--expose-gc'] });
    victim.exited = once(victim.child, 'exit');
    const address = unix ? { path: `\0gyre-victim-${victim.child.pid}` } : { host: '127.0.0.1', port: 0 };
    const { port } = await victim.ask({ protocol, address, timeout, credentials: { key, cert } });
    victim.target = { ...address, port, ca, servername: 'localhost' };
    return victim;
  }

  async ask(message = 'counts') {
    this.child.send(message);
    const [reply] = await Promise.race([once(this.child, 'message'), this.exited]);
    assert(reply instanceof Object, 'the server has ended');
    return reply;
  }

  connect(secure) {
    return (secure ? tls : net).connect(this.target);
  }

  /** As a normal client, on a new connection. `read` takes the response. */
  async fetch(route, body = [], read = text) {
    const createConnection = () => this.connect(this.protocol === 'https');
    const session = this.protocol === 'http2' && http2.connect('http://localhost', { createConnection });
    if (session) session.on('error', () => {});
    const request = session
      ? session.request({ ':method': 'POST', ':path': route })
      : { http, https }[this.protocol].request({ method: 'POST', path: route, createConnection });
    Readable.from(body, { objectMode: false }).pipe(request);
    const response = await new Promise((resolve, reject) => {
      request
        .on('response', resolve)
        .on('error', reject)
        .on('close', () => reject(new Error('no response')));
    });
    const result = await read(session ? request : response);
    if (session) session.close();
    return result;
  }

  /** Returns how long a normal request took. On a busy machine it may rightly time out too, and is made again. */
  async probe() {
    const start = performance.now();
    for (let tries = 1; ; tries++) {
      const answer = await this.fetch('/ok').catch((error) => error);
      const elapsed = performance.now() - start;
      if (answer === 'ok') return elapsed;
      assert(tries < 5 && elapsed > tries * this.timeout * 0.9, `a normal client got "${answer}"`);
    }
  }

  async stop() {
    this.child.kill('SIGKILL');
    await this.exited;
  }
}

async function connectAll(victim, { first, secure }, count, sockets) {
  const join = async () => {
    const socket = victim.connect(secure).pause();
    sockets.push(socket);
    socket.on('error', () => {});
    await new Promise((resolve) => socket.on(secure ? 'secureConnect' : 'connect', resolve).on('close', resolve));
    socket.write(first ?? '');
  };
  // In batches that the server has accepted, so that its backlog never overflows.
  while (sockets.length < count) {
    await Promise.all(Array.from({ length: Math.min(100, count - sockets.length) }, join));
    await victim.probe();
  }
}

/** Ends once the server has closed every one of `count` connections, none of which the clients close. */
async function besiege(flood, count, timeout) {
  const victim = await Victim.start(flood, timeout);
  const sockets = [];
  const pester = () => {
    for (const socket of sockets) if (socket.writable && socket.writableLength === 0) socket.write(flood.again);
  };
  let pestering;
  try {
    await victim.probe();
    const before = await victim.ask();
    await connectAll(victim, flood, count, sockets);
    if (flood.again) pestering = setInterval(pester, timeout / 5);
    const deadline = performance.now() + 4 * timeout + 60_000;
    const latencies = [];
    let after;
    do {
      assert(performance.now() < deadline, `the server still holds ${after?.open} connections`);
      latencies.push(await victim.probe());
      await sleep(30);
      after = await victim.ask();
    } while (after.open > 0);
    assert(after.accepted > count);
    return { mostOpen: after.mostOpen, megabytes: after.peakMegabytes - before.peakMegabytes, latencies };
  } finally {
    clearInterval(pestering);
    for (const socket of sockets) socket.destroy();
    await victim.stop();
  }
}

/** Uploads and then downloads so many blocks of 64 KiB, and returns how much the server's peak memory grew. */
async function transfer(protocol, count) {
  const block = Buffer.alloc(64 * 1024);
  const victim = await Victim.start({ protocol }, 600_000);
  try {
    await victim.probe();
    const before = await victim.ask();
    const body = Array(count).fill(block);
    assert.equal(await victim.fetch('/upload', body), `${count * block.length}`);
    const measure = (response) => response.reduce((size, piece) => size + piece.length, 0);
    assert.equal(await victim.fetch(`/download/${count}`, [], measure), count * block.length);
    return (await victim.ask()).peakMegabytes - before.peakMegabytes;
  } finally {
    await victim.stop();
  }
}

module.exports = { besiege, FLOODS, transfer };
