const { spawn } = require('node:child_process');
const { once } = require('node:events');
const readline = require('node:readline');

const running = new Set();
// A supervisor's loops end with it.
process.on('exit', () => {
  for (const child of running) child.kill('SIGKILL');
});

/** A server under this gyre, which prints its port. It does not outlive the demo. */
class Program {
  #child;
  #closed;

  /** `onReport` gets each line of its standard error. */
  static async start(args, env, onReport) {
    const program = new Program();
    const child = spawn(process.execPath, args, { env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
    running.add(child);
    program.#child = child;
    program.#closed = once(child, 'close').finally(() => running.delete(child));
    readline.createInterface(child.stderr).on('line', onReport);
    const [first] = await Promise.race([once(child.stdout, 'data'), program.#closed]);
    if (!Buffer.isBuffer(first)) throw new Error(`${args.at(-1)} did not start`);
    program.port = Number.parseInt(first, 10);
    return program;
  }

  signal(name) {
    this.#child.kill(name);
  }

  async end(signal) {
    this.signal(signal);
    await this.#closed;
  }
}

module.exports = { Program };
