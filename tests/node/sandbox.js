// Runs a test of Node's suite, or of a package's, in private network, pid and mount namespaces, with a fixed environment.

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const UNSHARE =
  'setpriv --pdeathsig KILL unshare --map-root-user --net --pid --mount --ipc --fork --kill-child --mount-proc';
const ETC = {
  hosts: `127.0.0.1 localhost ${os.hostname()}\n::1 ip6-localhost ip6-loopback\n`,
  'resolv.conf': 'nameserver 127.0.0.1\n',
  passwd: 'root:x:0:0::/root:/bin/sh\ntest:x:1000:1000::/run/home:/bin/sh\n',
};
const ENV = {
  PATH: '/usr/sbin:/usr/bin:/sbin:/bin',
  LANG: 'C.UTF-8',
  HOME: '/run/home',
  USER: 'test',
  SHELL: '/bin/sh',
  TMPDIR: '/run/tmp',
  NODE_TEST_DIR: '/run/test',
  NODE_SKIP_FLAG_CHECK: '1',
  NODE_TEST_KNOWN_GLOBALS: '0',
};
const KEPT_OUTPUT = 1 << 24;

/** The words of a test's first `// Name:` line. */
function directive(source, name) {
  return new RegExp(`^//\\s+${name}:(.*)`, 'm').exec(source)?.[1].match(/\S+/g) ?? [];
}

class Sandbox {
  #scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-node-tests-'));
  #serial = 0;

  /** The `folder` of `suite` appears as /run/suite/test. `runtime` is a program's absolute path, and its arguments. */
  constructor({ suite, folder = 'test', runtime, seconds }) {
    Object.assign(this, { suite, tests: path.join(suite, folder), runtime, seconds });
    fs.mkdirSync(path.join(this.#scratch, 'test/canary'), { recursive: true });
    for (const [name, text] of Object.entries(ETC)) fs.writeFileSync(path.join(this.#scratch, name), text);
  }

  [Symbol.dispose]() {
    fs.rmSync(this.#scratch, { recursive: true });
  }

  /** Resolves to `{ status, seconds, output }`. The status is pass, fail, skip or timeout. */
  async execute(command, env = {}) {
    const serial = String(++this.#serial);
    // A file and not a pipe, which a process that the test leaves behind could hold open.
    const log = path.join(this.#scratch, `output-${serial}`);
    using output = openForOutput(log);
    const [program, ...args] = UNSHARE.split(' ');
    const began = performance.now();
    const child = spawn(
      program,
      [...args, 'sh', path.join(__dirname, 'isolate.sh'), this.#scratch, this.tests, ...command],
      {
        env: { ...ENV, TEST_SERIAL_ID: serial, TEST_THREAD_ID: serial, ...env },
        stdio: ['ignore', output.fd, output.fd],
        detached: true,
        timeout: Math.ceil(this.seconds * 1000),
        killSignal: 'SIGKILL',
      },
    );
    const [code] = await once(child, 'exit');
    const text = output.read();
    let status = code === 0 ? 'pass' : 'fail';
    if (child.killed) status = 'timeout';
    else if (code === 0 && /^1\.\.0 # Skipped/m.test(text)) status = 'skip';
    return { status, seconds: (performance.now() - began) / 1000, output: text };
  }

  /** Runs a file of the suite, with the flags and environment that its header asks for. */
  runTest(file, source = fs.readFileSync(path.join(this.suite, file), 'utf8')) {
    const env = Object.fromEntries(directive(source, 'Env').map((pair) => /([^=]*)=?(.*)/.exec(pair).slice(1)));
    return this.execute([...this.runtime, ...directive(source, 'Flags'), `/run/suite/${file}`], env);
  }

  /** Runs `source` as if it were a file of the suite. */
  runCanary(name, source) {
    const file = `test/canary/test-${name}`;
    fs.writeFileSync(path.join(this.#scratch, file), source);
    return this.runTest(file, source);
  }
}

function openForOutput(file) {
  const fd = fs.openSync(file, 'w+');
  fs.unlinkSync(file);
  return {
    fd,
    read() {
      const bytes = Buffer.alloc(Math.min(fs.fstatSync(fd).size, KEPT_OUTPUT));
      return bytes.toString('utf8', 0, fs.readSync(fd, bytes, 0, bytes.length, 0));
    },
    [Symbol.dispose]: () => fs.closeSync(fd),
  };
}

module.exports = { Sandbox };
