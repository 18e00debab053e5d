// A server under measurement. All traffic stays on loopback.

const assert = require('node:assert/strict');
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const os = require('node:os');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { freePort } = require('../tests/js/support/services.js');
const { clientFor } = require('./clients.js');

const SERVER_CORE = '0';
const ALL_CORES = `0-${os.cpus().length - 1}`;
const MICROSECONDS_A_TICK = 1e6 / Number(execFileSync('getconf', ['CLK_TCK']));

const ENVIRONMENT = {
  ...process.env,
  NODE_ENV: 'production',
  NO_COLOR: '1',
  DO_NOT_TRACK: '1',
  NEXT_TELEMETRY_DISABLED: '1',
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

function accepts(port) {
  return new Promise((resolve) => {
    const socket = net.connect(port, '127.0.0.1', () => resolve(socket.destroy()));
    socket.on('error', () => resolve(false));
  });
}

class Server {
  constructor(command, env, core) {
    this.child = spawn('taskset', ['-c', core, ...command], {
      env: { ...ENVIRONMENT, ...env },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    this.exited = once(this.child, 'exit');
  }

  /** For a program that prints its port. */
  static async start(command, env, core = SERVER_CORE) {
    const server = new Server(command, env, core);
    const [first] = await Promise.race([once(server.child.stdout, 'data'), server.exited]);
    assert(Buffer.isBuffer(first), `${command.join(' ')} did not start`);
    server.port = Number.parseInt(first, 10);
    return server;
  }

  /** For one that was told its port, and prints nothing. */
  static async startOn(port, command) {
    const server = new Server(command, {}, SERVER_CORE);
    while (!(await accepts(port))) {
      assert(!(await Promise.race([sleep(20), server.exited])), `${command.join(' ')} did not start`);
    }
    server.port = port;
    return server;
  }

  async check(workload) {
    await clientFor(workload).check?.(this.port, workload);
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

  residentMegabytes(field = 'VmRSS') {
    const status = fs.readFileSync(`/proc/${this.child.pid}/status`, 'utf8');
    return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)[1]) / 1024;
  }

  peakMegabytes() {
    return this.residentMegabytes('VmHWM');
  }

  /** Throws if any request fails. */
  load(workload, seconds, connections = 100) {
    const before = this.cpuTime();
    const result = clientFor(workload).load(this.port, workload, Number(seconds), connections);
    const { requests, failed } = result;
    assert(failed === 0 && requests > 0, `${requests} requests were answered, and ${failed} failed`);
    return { ...result, perSecond: requests / result.seconds, cpuPerRequest: (this.cpuTime() - before) / requests };
  }

  async stop() {
    // Stopped first, so that it neither replaces nor reaps a child.
    this.child.kill('SIGSTOP');
    for (const { pid } of this.processes()) if (pid !== this.child.pid) process.kill(pid, 'SIGKILL');
    this.child.kill('SIGKILL');
    await this.exited;
  }

  [Symbol.asyncDispose]() {
    return this.stop();
  }
}

module.exports = { ALL_CORES, ENVIRONMENT, freePort, peerCommands, Server };
