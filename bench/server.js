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

class Server {
  static async start(command, env, core = SERVER_CORE) {
    const server = new Server();
    server.child = spawn('taskset', ['-c', core, ...command], {
      env: {
        ...process.env,
        NODE_ENV: 'production',
        NO_COLOR: '1',
        DO_NOT_TRACK: '1',
        DENO_NO_UPDATE_CHECK: '1',
        ...env,
      },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    server.exited = once(server.child, 'exit');
    const [first] = await Promise.race([once(server.child.stdout, 'data'), server.exited]);
    assert(Buffer.isBuffer(first), `${command.join(' ')} did not start`);
    server.port = Number(first);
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

  /** User plus system time of all threads, in microseconds. */
  cpuTime() {
    const fields = fs.readFileSync(`/proc/${this.child.pid}/stat`, 'utf8').split(') ')[1].split(' ');
    return (Number(fields[11]) + Number(fields[12])) * MICROSECONDS_A_TICK;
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
    this.child.kill('SIGKILL');
    await this.exited;
  }
}

module.exports = { CLIENT_CORE, Server };
