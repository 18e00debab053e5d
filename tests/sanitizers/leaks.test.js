// Workers end while they hold each kind of resource, and LeakSanitizer then finds nothing of theirs.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { issue } = require('../js/support/certificates.js');
const { makeFolder } = require('../js/support/folder.js');
const { runScript } = require('../js/support/script.js');
const ENDLESS = require('../js/support/endless.js');

const { key: KEY, cert: CERT } = issue({ altNames: ['127.0.0.1'], issuer: null });

/** Ends one worker from outside, one by process.exit() and one by an uncaught error. */
async function endWorkers(work) {
  const { Worker } = require('node:worker_threads');
  const endings = ['threads.parentPort.postMessage(0)', 'process.exit(1)', 'throw 0'];
  for (const ending of endings) {
    const source = `const threads = require('node:worker_threads');
      setTimeout(() => { ${ending} }, 100); (${work})(threads)`;
    const worker = new Worker(source, { eval: true }).on('error', (error) => error && console.error(error));
    // Some work never lets the timer run.
    const timer = setTimeout(() => worker.terminate(), 1000);
    const status = await new Promise((resolve) => worker.on('message', worker.terminate).on('exit', resolve));
    console.log(status);
    if (timer._destroyed) break;
    clearTimeout(timer);
  }
  // LeakSanitizer cannot see into this thread's own heap, so its garbage would count as lost.
  setImmediate(gc);
}

for (const [name, work] of Object.entries(ENDLESS)) {
  test(name, (t) => {
    const { stdout, stderr, status } = runScript(`(${endWorkers})(${JSON.stringify(`${work}`)})`, {
      flags: ['--expose-gc'],
      cwd: makeFolder(t)(),
      env: { ...process.env, KEY, CERT, ASAN_OPTIONS: 'detect_leaks=1:log_path=stderr' },
      timeout: 120_000,
    });
    assert.equal(stderr, '');
    assert.match(`${stdout}${status}`, /^(1\n)+0$/);
  });
}
