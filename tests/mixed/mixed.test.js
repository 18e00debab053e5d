// `make test-mixed`: reloads (good and broken), scaling, restarts, crashes, stalls, slow routes, a full database,
// leaks and a drain, in a seeded order, under steady traffic. It then accounts for every request.

const assert = require('node:assert/strict');
const { execFile, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { promisify } = require('node:util');
const { Client } = require('pg');
const { issue } = require('../js/support/certificates.js');
const { makeFolder } = require('../js/support/folder.js');
const { seededRandom } = require('../js/support/random.js');
const services = require('../js/support/services.js');
const { pipelines, protocols } = require('./clients.js');

const SECONDS = Number(process.env.MIXED_SECONDS || 600);
const SEED = Number(process.env.MIXED_SEED || 1);
const USERS_OF_EACH_PROTOCOL = 5;
const LONGEST_THOUGHT = 600;
const MOST_IN_A_FLOOD = 400;
// What gyre did about it all, by its status. A run of some minutes must have had each.
const MECHANISMS = ['takeovers', 'diversions', 'sheds', 'recycles'];
const FAULTS = ['throws', 'dies after listening', 'throws', 'dies after listening', 'opens one port', 'never listens'];

class Run {
  records = [];
  counts = {};
  goodVersions = new Set();
  mechanisms = Object.fromEntries(MECHANISMS.map((name) => [name, []]));
  log = '';
  isDraining = false;
  hasEnded = false;
  #releases = 0;

  async start(t) {
    const { key, cert, ca } = issue({ name: '127.0.0.1' });
    const ports = {
      http: await services.freePort(),
      https: await services.freePort(),
      http2: await services.freePort(),
    };
    Object.assign(process.env, await services.redis(t), await services.postgres(t));
    await this.query('CREATE TABLE runs (id integer)');
    this.at = makeFolder(t, { journal: '' });
    this.release();
    const env = { KEY: key, CERT: cert, PORTS: JSON.stringify(ports), JOURNAL: this.at('journal') };
    const flags = ['--loops=2', '--watchdog-kill=3000', '--start-timeout=15', '--shed', '--max-old-space-size=256'];
    this.server = spawn(process.execPath, [...flags, this.at('current/server.js')], {
      env: { ...process.env, ...env },
    });
    t.after(() => this.server.kill('SIGKILL'));
    for (const stream of [this.server.stdout, this.server.stderr]) stream.on('data', (text) => (this.log += text));
    this.ended = once(this.server, 'close').finally(() => (this.hasEnded = true));
    this.newClients = () => protocols(ports, ca, () => this.isDraining);
    this.protocols = this.newClients();
    this.pipelines = pipelines(ports, ca);
    const isUp = () => this.protocols.http2()({ path: '/work/0', body: '', cookie: '' });
    while (!(await isUp().catch(() => assert(!this.hasEnded, this.log)))) await sleep(100);
  }

  async query(text) {
    const client = new Client();
    await client.connect();
    return client
      .query(text)
      .then(({ rows }) => rows)
      .finally(() => client.end());
  }

  count(what) {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
  }

  release(fault) {
    const version = ++this.#releases;
    if (!fault) this.goodVersions.add(version);
    const call = [require.resolve('./app.js'), version, fault ?? ''].map((each) => JSON.stringify(each));
    fs.mkdirSync(this.at(`v${version}`));
    fs.writeFileSync(this.at(`v${version}/server.js`), `require(${call[0]})(${call[1]}, ${call[2]});`);
    fs.symlinkSync(`v${version}`, this.at('next'));
    fs.renameSync(this.at('next'), this.at('current'));
  }

  command(...words) {
    return promisify(execFile)(process.execPath, ['--control', ...words, `--server=${this.server.pid}`]);
  }

  async send(protocol, sender, action, { amount = 0, size = 0, cookie = '' } = {}) {
    const id = this.records.length + 1;
    const record = { id, protocol, action, path: `/${action}/${id}/${amount}`, body: 'x'.repeat(size), cookie };
    this.records.push(record);
    try {
      const answer = await sender(record);
      if (answer.status === 503) record.wasShed = true;
      else record.answer = answer;
    } catch (error) {
      record.error = error.code ?? error.message;
      record.wasRefused = this.isDraining && error.code === 'ECONNREFUSED';
      record.time = Date.now();
      record.failedAt = this.log.length;
    }
    record.body = size;
    return record;
  }

  async user(protocol, random) {
    const sender = this.protocols[protocol]();
    for (let cookie = '', visits = 0; !this.hasEnded; await sleep(random(LONGEST_THOUGHT))) {
      const size = random(4) === 0 ? random(100_000) : 0;
      const { id, answer } = await this.send(protocol, sender, 'work', { size, cookie });
      if (!answer) continue;
      if (protocol === 'socket.io') continue;
      assert.equal(answer.size, size);
      assert(answer.visits > visits, `request ${id} lost its session`);
      visits = answer.visits;
      cookie = answer.cookie?.split(';')[0] ?? cookie;
    }
  }

  async pipeliner(protocol, random) {
    const sender = this.pipelines[protocol]();
    const send = () => this.send(protocol, sender, random(20) === 0 ? 'report' : 'work');
    for (; !this.hasEnded; await sleep(random(LONGEST_THOUGHT))) {
      await Promise.all(Array.from({ length: 2 + random(3) }, send));
    }
  }

  /** For five seconds, over connections of its own, whether or not the earlier requests have been answered. */
  async crowd(action, perSecond, random) {
    const clients = this.newClients();
    const waiting = new Set();
    for (const end = Date.now() + 5000; Date.now() < end; await sleep(random(2000 / perSecond))) {
      if (waiting.size >= MOST_IN_A_FLOOD) continue;
      const protocol = ['http', 'http', 'https', 'http2'][random(4)];
      const answered = this.send(protocol, clients[protocol](), action).then(() => waiting.delete(answered));
      waiting.add(answered);
    }
    await Promise.all(waiting);
  }

  async leak() {
    await this.send('http', this.protocols.http(), 'leak');
    await sleep(5000);
  }

  async outages(random, until) {
    const kinds = Object.entries({
      leaks: () => this.leak(),
      'runs of slow routes': () => this.crowd('report', 4, random),
      'floods of the database': () => this.crowd('query', 250, random),
    });
    for (let turn = 0; Date.now() < until; turn++) {
      const [name, cause] = kinds[turn % kinds.length];
      await cause();
      this.count(name);
      // The status leaves out a loop that has been scaled away, so each one's latest count is kept.
      const { loops } = JSON.parse((await this.command('status', '--json')).stdout);
      for (const [index, loop] of loops.entries()) {
        for (const mechanism of MECHANISMS) this.mechanisms[mechanism][index] = loop[mechanism];
      }
      await sleep(random(4000));
    }
  }

  async operator(random, until) {
    for (let loops = 2; Date.now() < until; await sleep(random(4000))) {
      const choice = random(11);
      if (choice < 4) {
        this.release();
        await this.command('reload');
        this.count('reloads');
      } else if (choice < 6) {
        this.release(FAULTS[random(FAULTS.length)]);
        await assert.rejects(this.command('reload'), { code: 1 });
        this.count('broken reloads');
      } else if (choice < 9) {
        loops = 1 + ((loops + random(3)) % 4);
        await this.command('scale', `${loops}`);
        this.count('scalings');
      } else if (choice < 10) {
        await this.command('restart', `${random(loops)}`);
        this.count('restarts');
      } else {
        // A change often replaces a leaking loop before it needs recycling, so this leak is left to run.
        await this.leak();
        this.count('leaks');
      }
    }
  }

  async troublemaker(random, until) {
    for (; Date.now() < until; await sleep(random(4000))) {
      const protocol = ['http', 'https', 'http2'][random(3)];
      const action = ['stall', 'stall', 'stall', 'stall', 'stall', 'crash', 'crash', 'hang'][random(8)];
      await this.send(protocol, this.protocols[protocol](), action, { amount: 20 + random(900) });
      this.count({ stall: 'stalls', crash: 'crashes', hang: 'hangs' }[action]);
    }
  }
}

function readJournal(file) {
  const journal = { began: new Map(), holds: [], dies: new Set() };
  for (const line of fs.readFileSync(file, 'utf8').split('\n').slice(0, -1)) {
    const [kind, value, pid, time] = JSON.parse(line);
    if (kind === 'dies') journal.dies.add(pid);
    else if (kind === 'holds') journal.holds.push({ value, pid, time });
    else if (value > 0) assert(!journal.began.has(value), `request ${value} ran twice`);
    if (kind === 'began') journal.began.set(value, pid);
  }
  return journal;
}

/** The loop that had a failed request's connection. A client's port is used again by later connections. */
function holderOf({ protocol, connection, time }, holds) {
  return holds.findLast((each) => each.value === `${protocol} ${connection}` && each.time <= time)?.pid;
}

function outcomeOf(record, { began, holds, dies }) {
  const { id, protocol, answer, error, ahead = [] } = record;
  const beganInDeadLoop = (each) => dies.has(began.get(each));
  // Each answer names its request, so one that is out of order has another's id.
  if (answer) return answer.status === 200 && answer.id === id ? 'answered' : undefined;
  if (record.wasShed) return began.has(id) ? undefined : 'refused with 503, and never ran';
  if (began.has(id)) return beganInDeadLoop(id) ? 'had begun in a loop that died' : undefined;
  if (record.wasRefused) return 'refused after the drain began';
  if (error === 'BEHIND_CLOSE') return 'pipelined behind Connection: close, and never ran';
  if (ahead.some(beganInDeadLoop)) return 'pipelined behind a request in a loop that died';
  // The state of a handshake, of HTTP/2 or of a WebSocket is in the loop, so its connection cannot be handed on.
  const couldMove = protocol === 'https' && !record.isOnNewConnection;
  if (!couldMove && dies.has(holderOf(record, holds))) return 'sent to a loop that died, and could not move';
  return undefined;
}

test(`${SECONDS} s of changes and faults lose no request that a living loop could answer (seed ${SEED})`, async (t) => {
  const run = new Run();
  await run.start(t);
  let stream = 0;
  const random = () => seededRandom(Math.imul(SEED * 100 + ++stream, 2654435761));
  const until = Date.now() + SECONDS * 1000;
  const users = Object.keys(run.protocols).flatMap((protocol) =>
    Array.from({ length: USERS_OF_EACH_PROTOCOL }, () => run.user(protocol, random())),
  );
  users.push(...Object.keys(run.pipelines).map((protocol) => run.pipeliner(protocol, random())));
  const causes = [run.operator, run.troublemaker, run.outages].map((cause) => cause.call(run, random(), until));
  await Promise.race([Promise.all(causes), ...users]);
  run.isDraining = true;
  run.server.kill('SIGTERM');
  const within = (promise, what) =>
    Promise.race([
      promise,
      sleep(70_000, 0, { ref: false }).then(() => assert.fail(`${what}\n${run.log.slice(-2000)}`)),
    ]);
  const ending = await within(run.ended, 'gyre did not exit');
  await within(Promise.all(users), 'a user is still waiting');

  const journal = readJournal(run.at('journal'));
  const outcomes = Map.groupBy(run.records, (record) => outcomeOf(record, journal));
  const mechanisms = MECHANISMS.map((name) => [name, run.mechanisms[name].reduce((sum, count) => sum + count, 0)]);
  t.diagnostic(JSON.stringify(run.counts));
  t.diagnostic(JSON.stringify(Object.fromEntries(mechanisms)));
  for (const [outcome, { length }] of outcomes) t.diagnostic(`${length} ${outcome ?? 'LOST'}`);
  const lost = (outcomes.get(undefined) ?? []).map(({ failedAt, cookie, ...record }) => ({
    ...record,
    loop: journal.began.get(record.id) ?? holderOf(record, journal.holds),
    log: run.log.slice(Math.max(failedAt - 300, 0), failedAt + 300),
  }));
  assert.deepEqual(lost.slice(0, 5), []);

  const stored = (await run.query('SELECT id FROM runs WHERE id > 0')).map(({ id }) => id);
  const distinct = new Set(stored);
  assert.equal(distinct.size, stored.length);
  for (const { id, answer } of outcomes.get('answered')) {
    assert(distinct.has(id), `request ${id} is not in the database`);
    assert(run.goodVersions.has(answer.version), `a broken release answered request ${id}`);
  }
  if (SECONDS >= 300) for (const [name, count] of mechanisms) assert(count > 0, `there were no ${name}`);
  assert.deepEqual(ending, [0, null], run.log.slice(-2000));
});
