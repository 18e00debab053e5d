const { spawn } = require('node:child_process');
const path = require('node:path');
const { createInterface } = require('node:readline');

const HANG_MS = 120_000;

/** The interpreter, in a process of some runtime. One that dies or hangs is started again for the next program. */
class Runtime {
  #child = null;
  #answers;

  constructor(executable, credentials) {
    Object.assign(this, { executable, credentials });
  }

  #start() {
    const args = ['--no-warnings', path.join(__dirname, 'interpreter.js')];
    this.#child = spawn(this.executable, args, { stdio: ['pipe', 'pipe', 'inherit'] });
    this.#answers = createInterface({ input: this.#child.stdout })[Symbol.asyncIterator]();
    this.#child.stdin.on('error', () => {}).write(`${JSON.stringify({ credentials: this.credentials })}\n`);
  }

  /** The distinct journals of a program's copies, each as JSON. */
  async run(program, settings) {
    if (!this.#child) this.#start();
    this.#child.stdin.write(`${JSON.stringify({ program, settings })}\n`);
    const watchdog = setTimeout(() => this.#child.kill('SIGKILL'), HANG_MS);
    const { value } = await this.#answers.next();
    clearTimeout(watchdog);
    if (value) return JSON.parse(value);
    this.#child = null;
    return [JSON.stringify([{ process: ['died or hung'] }])];
  }

  close() {
    this.#child?.stdin.end();
  }
}

module.exports = { Runtime };
