// A server under measurement, and wrk's load on it. All traffic stays on loopback.

const assert = require('node:assert/strict');
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { text } = require('node:stream/consumers');

const SERVER_CORE = '0';
const CLIENT_CORE = '1';
const MICROSECONDS_A_TICK = 1e6 / Number(execFileSync('getconf', ['CLK_TCK']));

const ENVIRONMENT = {
  ...process.env,
  NODE_ENV: 'production',
  NO_COLOR: '1',
  DO_NOT_TRACK: '1',
  DENO_NO_UPDATE_CHECK: '1',
};
const PEER_ARGUMENTS = { node: [], bun: [], deno: ['run', '-A', '--unstable-detect-cjs'] };

/** The command that runs a program, for each peer that `folder` holds. */
function peerCommands(folder) {
  const commands = Object.entries(PEER_ARGUMENTS).map(([name, flags]) => [name, [path.join(folder, name), ...flags]]);
  return Object.fromEntries(commands.filter(([, [file]]) => folder && fs.existsSync(file)));
}

/** Empty if the process has ended. */
function readProcess(pid) {
  try {
    const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ').map(Number);
    return { pid: Number(pid), parent: fields[1], ticks: fields[11] + fields[12] };
  } catch {
    return {};
  }
}

class Server {
  static async start(command, env, core = SERVER_CORE) {
    const server = new Server();
    server.child = spawn('taskset', ['-c', core, ...command], {
      env: { ...ENVIRONMENT, ...env },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    server.exited = once(server.child, 'exit');
    const [first] = await Promise.race([once(server.child.stdout, 'data'), server.exited]);
    assert(Buffer.isBuffer(first), `${command.join(' ')} did not start`);
    server.port = Number.parseInt(first, 10);
    return server;
  }

  url(workload) {
    return `http://127.0.0.1:${this.port}${workload.path ?? '/'}`;
  }

  async check(workload) {
    const { body, headers, expected } = workload;
    const request = http.request(this.url(workload), { method: body ? 'POST' : 'GET', headers, agent: false });
    const [response] = await once(request.end(body), 'response');
    assert.equal(response.statusCode, 200);
    assert.equal(await text(response), expected);
  }

  /** The process and its children: loops, or cluster workers. */
  processes() {
    const all = fs
      .readdirSync('/proc')
      .filter((name) => /^\d+$/.test(name))
      .map(readProcess);
    return all.filter(({ pid, parent }) => pid === this.child.pid || parent === this.child.pid);
  }

  /** User plus system time of all processes and threads, in microseconds. */
  cpuTime() {
    return this.processes().reduce((sum, { ticks }) => sum + ticks, 0) * MICROSECONDS_A_TICK;
  }

  residentMegabytes() {
    return Number(/VmRSS:\s+(\d+)/.exec(fs.readFileSync(`/proc/${this.child.pid}/status`, 'utf8'))[1]) / 1024;
  }

  /** Throws if any request fails. */
  load(workload, seconds, connections = 100) {
    const options = Object.entries(workload.headers ?? {}).flatMap(([name, value]) => ['-H', `${name}: ${value}`]);
    if (workload.body) options.push('-s', path.join(__dirname, 'post.lua'));
    const command = [
      'wrk',
      '-t1',
      `-c${connections}`,
      `-d${seconds}s`,
      '--timeout',
      '10s',
      ...options,
      this.url(workload),
    ];
    const before = this.cpuTime();
    const report = execFileSync('taskset', ['-c', CLIENT_CORE, ...command], {
      encoding: 'utf8',
      env: { ...process.env, BENCH_BODY: workload.body },
    });
    assert.doesNotMatch(report, /Socket errors|Non-2xx/);
    const requests = Number(/(\d+) requests in/.exec(report)[1]);
    return { requests, cpuPerRequest: (this.cpuTime() - before) / requests };
  }

  async stop() {
    // Stopped first, so that it neither replaces nor reaps a child.
    this.child.kill('SIGSTOP');
    for (const { pid } of this.processes()) if (pid !== this.child.pid) process.kill(pid, 'SIGKILL');
    this.child.kill('SIGKILL');
    await this.exited;
  }
}

module.exports = { CLIENT_CORE, ENVIRONMENT, peerCommands, Server };
