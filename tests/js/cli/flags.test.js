// What the flags in people's start scripts do, on the command line and in NODE_OPTIONS.

const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { describe, test } = require('node:test');
const { makeFolder } = require('../support/folder');

const FILES = {
  'package.json': '{ "imports": { "#mode": { "production": "./production.js", "default": "./first.js" } } }',
  'production.js': 'module.exports = "production";',
  'first.js': 'globalThis.first = "required";',
  'first.mjs': 'globalThis.first = await "imported";',
  'empty.mjs': '',
  'built.js': 'throw new Error();\n//# sourceMappingURL=built.js.map',
  'built.js.map': '{ "version": 3, "sources": ["source.ts"], "sourcesContent": ["\\n  fail()"], "mappings": "AACE" }',
};
const DEPRECATE = 'process.emitWarning("old", "DeprecationWarning", "OLD"); console.log("on");';
const REJECT = 'Promise.reject(new Error("lost")); setTimeout(console.log, 1, "on");';
const HEAP_MB = 'require("v8").getHeapStatistics().heap_size_limit / 2 ** 20';

// The flags, a program, and what its output and then its status must match.
const CASES = [
  ['--require ./first.js', 'console.log(first)', /^required\n0$/],
  ['--import ./first.mjs', 'console.log(first)', /^imported\n0$/],
  ['--conditions=production', 'console.log(require("#mode"))', /^production\n0$/],
  ['--max_old_space_size=100 --max-semi-space-size=2', `console.log(${HEAP_MB})`, /^106\n0$/],
  ['--enable-source-maps', 'require("./built.js")', /source\.ts:2\n {2}fail\(\)\n {2}\^\n.*source\.ts:2:3.*1$/s],
  ['--unhandled-rejections=strict', `process.on("unhandledRejection", () => {}); ${REJECT}`, /Error: lost.*1$/s],
  ['--unhandled-rejections=warn', REJECT, /^on\n.*UnhandledPromiseRejectionWarning: Error: lost.*0$/s],
  ['--unhandled-rejections=warn-with-error-code', REJECT, /^on\n.*lost.*1$/s],
  ['--unhandled-rejections=none', REJECT, /^on\n0$/],
  ['--no-warnings', DEPRECATE, /^on\n0$/],
  ['--no-deprecation', DEPRECATE, /^on\n0$/],
  ['--disable-warning=OLD', DEPRECATE, /^on\n0$/],
  ['--trace-warnings', DEPRECATE, /DeprecationWarning: old\n +at .*app\.js.*0$/s],
  ['--trace-deprecation', DEPRECATE, /DeprecationWarning: old\n +at .*app\.js.*0$/s],
  ['--throw-deprecation', DEPRECATE, /DeprecationWarning: old.*1$/s],
  ['--pending-deprecation', 'module.parent', /DEP0144.*0$/s],
  ['--redirect-warnings=/dev/null', DEPRECATE, /^on\n0$/],
  ['--trace-require-module=all', 'require("./empty.mjs")', /app\.js is loading ES Module .*empty\.mjs.*0$/s],
  ['--stack-trace-limit=50', 'console.log(Error.stackTraceLimit)', /^50\n0$/],
  ['--max-http-header-size=32768', 'console.log(require("http").maxHeaderSize)', /^32768\n0$/],
  ['--dns-result-order=ipv4first', 'console.log(require("dns").getDefaultResultOrder())', /^ipv4first\n0$/],
  ['--tls-min-v1.3', 'console.log(require("tls").DEFAULT_MIN_VERSION)', /^TLSv1.3\n0$/],
  ['--openssl-legacy-provider', 'console.log(require("crypto").hash("md4", ""))', /^31d6cfe0\w+\n0$/],
  ['--disable-proto=delete', 'console.log({}.__proto__)', /^undefined\n0$/],
  ['--disallow-code-generation-from-strings', 'eval("1")', /EvalError.*1$/s],
  [
    '--no-experimental-websocket --no-experimental-global-navigator --no-webstorage --no-experimental-sqlite',
    'console.log(typeof WebSocket, typeof navigator, typeof localStorage)',
    /^undefined undefined undefined\n0$/,
  ],
  ['--no-node-snapshot --experimental-specifier-resolution=node --v8-pool-size=2 --disable-sigusr1', '', /^0$/],
  ['--no-experimental-sqlite', 'require("node:sqlite")', /No such built-in module.*1$/s],
  ['--experimental-eventsource', 'console.log(EventSource.name)', /^EventSource\n0$/],
  ['--no-extra-info-on-fatal-exception', 'throw 1', /thrown\)\n1$/],
  ['--trace-event-categories=v8', '', /--trace-event-categories is not implemented in gyre\n9$/],
  ['--sticky=false', '', /--sticky takes no value\n9$/],
  ['--bulkheads=off', '', /--bulkheads takes no value\n9$/],
  ['--wait-ready=5', '', /--wait-ready takes no value\n9$/],
  ['--frozen-intrinsics', '', /--frozen-intrinsics is not implemented in gyre\n9$/],
];

function outcome(args, options) {
  return new Promise((resolve) =>
    execFile(process.execPath, args, options, (error, stdout, stderr) => resolve(stdout + stderr + (error?.code ?? 0))),
  );
}

describe('flags', { concurrency: 2 }, () => {
  for (const [flags, program, expected] of CASES) {
    test(flags, async (t) => {
      const cwd = makeFolder(t, { ...FILES, 'app.js': program })();
      assert.match(await outcome([...flags.split(' '), 'app.js'], { cwd, env: {} }), expected);
      assert.match(await outcome(['app.js'], { cwd, env: { NODE_OPTIONS: flags } }), expected);
    });
  }
});
