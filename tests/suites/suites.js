// The packages whose own tests `make test-suites` runs. Each entry has:
//
//   source       the GitHub repository, and the commit
//   needs        those of its devDependencies that the tests load, but for the shared ones below
//   command      a shell command, run in the checkout
//   each         globs: the command then runs once for each file, which is its last argument
//   except       globs of files to leave out
//   differences  the start of the name of each test that passes on Node alone, with the reason
//
// Tests that name a host on the internet are left out, as are those that need a build step.

/** Installed once, above the checkouts. */
const SHARED = {
  after: '0.8.2',
  ava: '8.0.1',
  mocha: '11.7.5',
  proxyquire: '2.1.3',
  should: '13.2.3',
  supertest: '6.3.4',
  tap: '16.3.10',
  tape: '5.9.0',
};

// The timeout is long so that a busy machine fails nothing.
const MOCHA = 'node ../node_modules/mocha/bin/mocha.js --reporter tap --exit --timeout 8000';
const AVA = 'node ../node_modules/ava/entrypoints/cli.js --tap';
const NODE_TEST = 'node --test-reporter=tap';
const without = (...titles) => `--invert --grep '${titles.join('|')}'`;

const IGNORES_SIGXFSZ = 'SIGXFSZ is ignored again once its last listener has gone';
const OPENS_LATER = 'removes a file that it has just asked the thread pool to open';
const CLOSES_AFTER_RESPONSE = 'after server.close(), a connection ends with its response in flight';

const SUITES = {
  // HTTP servers.
  express: {
    source: 'expressjs/express a3714473fe',
    needs: 'cookie-parser',
    command: `${MOCHA} --require test/support/env --check-leaks test/`,
  },
  'body-parser': { source: 'expressjs/body-parser b1f3d588c5', command: `${MOCHA} --check-leaks` },
  send: { source: 'pillarjs/send 092f3fc77f', command: `${MOCHA} --check-leaks` },
  'serve-static': { source: 'expressjs/serve-static 74be78a8ff', command: `${MOCHA} --check-leaks` },
  finalhandler: { source: 'pillarjs/finalhandler e561b5ad51', command: `${MOCHA} --check-leaks` },
  'on-finished': { source: 'jshttp/on-finished 500c84cec0', command: `${MOCHA} --check-leaks` },
  'on-headers': { source: 'jshttp/on-headers 691b687710', command: `${MOCHA} --check-leaks test/test.js` },
  'raw-body': {
    source: 'stream-utils/raw-body 4cf8e0a259',
    needs: 'bluebird readable-stream safe-buffer',
    command: `${MOCHA} --check-leaks`,
  },
  destroy: { source: 'stream-utils/destroy f387a486a4', command: MOCHA },
  compression: { source: 'expressjs/compression fb4902f103', command: `${MOCHA} --check-leaks` },
  multer: {
    source: 'expressjs/multer 0adb21d029',
    needs: 'deep-equal express form-data fs-temp rimraf testdata-w3c-json-form',
    command: `${MOCHA} --check-leaks`,
  },
  busboy: { source: 'mscdex/busboy 6b3dcf69d3', command: 'node', each: ['test/test-*.js'] },
  'express-session': {
    source: 'expressjs/session 2c9512fb79',
    needs: 'cookie-parser express',
    command: `sh test/support/gencert.sh && ${MOCHA} --require test/support/env --check-leaks`,
  },
  morgan: {
    source: 'expressjs/morgan 203c75852a',
    needs: 'split supertest',
    // That test takes stdout away from the reporter.
    command: `${MOCHA} --check-leaks ${without('arguments stream')}`,
  },
  connect: { source: 'senchalabs/connect 98ab0c4358', command: `${MOCHA} --require test/support/env --check-leaks` },
  fastify: {
    source: 'fastify/fastify 7d196a998c',
    needs: 'fast-json-body fastify-plugin h2url http-errors JSONStream node-forge split2 undici',
    command: NODE_TEST,
    each: [
      'test/{http2,https}/*.test.js',
      'test/{listen.*,stream.*,close*,*-timeout,custom-parser.[01],custom-http-server,server,upgrade}.test.js',
      'test/{als,async_hooks,async-dispose,body-limit,content-length,header-overflow,max-requests-per-socket}.test.js',
      'test/{reply-{early-hints,error,trailers},request-error,skip-reply-send,web-api,issue-4959,hooks}.test.js',
    ],
    differences: {
      'Should return 503 while closing': CLOSES_AFTER_RESPONSE,
      'Current opened connection should not accept new': CLOSES_AFTER_RESPONSE,
      'rejected incoming connections should be logged': CLOSES_AFTER_RESPONSE,
    },
  },
  'light-my-request': {
    source: 'fastify/light-my-request 4448a21ae8',
    needs: '@fastify/ajv-compiler end-of-stream express form-auto-content form-data formdata-node multer undici',
    command: NODE_TEST,
    each: ['test/*.test.js'],
  },

  // Clients, proxies and other protocols.
  ws: {
    source: 'websockets/ws a2f4e7c046',
    command: `${MOCHA} --throw-deprecation test/*.test.js`,
    differences: {
      'PerMessageDeflate compress and decompress honors the `zlib': "reads a zlib stream's private _level",
      "WebSocket Events emits the 'error' event only once (2/2)":
        'expects a file read to finish before five small inflations',
    },
  },
  axios: {
    source: 'axios/axios 23a25af068',
    needs:
      'abortcontroller-polyfill body-parser dev-null express formdata-node formidable get-stream multer stream-throttle',
    command: `${MOCHA} --timeout 20000 ${without('should support HTTPS protocol', 'should handle fetch failed error', 'DNS should handle errors')}`,
    each: ['test/unit/adapters/{http,fetch}.js'],
    differences: {
      'supports http with nodejs should wrap interceptor errors': "the loop's frames fill more of a stack's ten",
    },
  },
  'follow-redirects': {
    source: 'follow-redirects/follow-redirects 21ef28a544',
    needs: 'concat-stream express lolex',
    command: `${MOCHA} ${without('writing invalid data')}`,
  },
  'form-data': {
    source: 'form-data/form-data 16e0076534',
    needs: 'fake formidable request semver',
    command: `node -e "require('./test/static')(() => child_process.fork(process.argv[1]).on('exit', (code) => process.exit(code ?? 1)))"`,
    each: ['test/integration/*.js'],
    except: ['**/test-boundary-prediction.js'],
  },
  supertest: {
    source: 'ladjs/supertest fd571c82cd',
    needs: 'body-parser cookie-parser express nock',
    command: `${MOCHA} --require should`,
  },
  'http-proxy': {
    source: 'http-party/node-http-proxy 9b96cd7251',
    needs: 'async concat-stream expect.js semver socket.io socket.io-client sse ws',
    // These two fail on Node, and leave their ports taken.
    command: `${MOCHA} ${without('handle timeout error', 'followRedirects')}`,
    each: ['test/lib-*.js'],
  },
  agentkeepalive: {
    source: 'node-modules/agentkeepalive 422e9fc35a',
    needs: 'mm pedding',
    // The tests' servers call two methods that the package does not: a private one, and one that Node has removed.
    command: `echo 'const { Socket } = require("net"), { ServerResponse: { prototype } } = require("http");
      Socket.prototype._getpeername ??= function () { return { address: this.remoteAddress, port: this.remotePort } };
      prototype.writeHeader = prototype.writeHead' >old.js &&
      ${MOCHA} -r ./old.js ${without('should timeout and remove free socket', 'should idle socket emit error event')}`,
    each: ['test/*.test.js'],
    except: ['test/ts.test.js'],
  },
  tunnel: { source: 'koichik/node-tunnel 5fb2fb4247', command: MOCHA },
  nodemailer: {
    source: 'nodemailer/nodemailer 2f667f4272',
    needs: 'libbase64 libmime libqp proxy proxy-test-server smtp-server',
    command: NODE_TEST,
    each: ['test/{smtp-*,sendmail,base64,qp,mime-node,stream-transport}/*test.js'],
    // This hangs on Node.
    except: ['**/http-proxy-client-test.js'],
  },
  ssh2: {
    source: 'mscdex/ssh2 318d447ce3',
    command: 'node',
    each: ['test/test-*.js'],
    // These need OpenSSH's programs.
    except: ['**/test-{integration,userauth-agent}-openssh.js'],
  },
  jsonwebtoken: { source: 'auth0/node-jsonwebtoken bc28861f1f', needs: 'atob chai sinon', command: MOCHA },

  // Logs.
  pino: {
    source: 'pinojs/pino b394c2c16a',
    needs: '@matteo.collina/tspl execa flush-write-stream import-fresh pino-pretty rimraf split2 strip-ansi',
    command: NODE_TEST,
    each: [
      'test/{basic,broken-pipe,caller,diagnostics,exit,http,multistream,stdout-protection,syncfalse}.test.js',
      'test/transport/{core,crash,node-options,pipeline,preload,repl,sync-true,targets}.test.js',
    ],
  },
  'sonic-boom': {
    source: 'pinojs/sonic-boom 8d30006e48',
    needs: '@sinonjs/fake-timers',
    command: `${NODE_TEST} --test-skip-pattern=enormously`,
    each: ['test/*.test.js'],
  },
  'thread-stream': {
    source: 'pinojs/thread-stream 2fba35080d',
    needs: 'desm',
    command: `${NODE_TEST} --test-skip-pattern='ts ->'`,
    each: ['test/*.test.{js,mjs}'],
    except: ['test/{bench,transpiled,commonjs-fallback,string-limit*}.test.js'],
  },
  winston: {
    source: 'winstonjs/winston 1b9cef8c7d',
    needs: 'abstract-winston-transport assume cross-spawn-async hock rimraf split2 std-mocks through2 winston-compat',
    command: `${MOCHA} --ignore '**/*stress*' test/unit test/integration`,
  },

  // Files and archives.
  'graceful-fs': {
    source: 'isaacs/node-graceful-fs 234379906b',
    needs: 'import-fresh mkdirp rimraf',
    command: 'node --expose-gc',
    each: ['test/*.js'],
  },
  'fs-extra': {
    source: 'jprichardson/node-fs-extra 62a4e72080',
    needs: 'klaw klaw-sync read-dir-files',
    command: `${MOCHA} 'lib/**/*.test.js'`,
  },
  chokidar: {
    source: 'paulmillr/chokidar 7c50e25d10',
    needs: 'chai rimraf sinon sinon-chai upath',
    command: `${MOCHA} ${without('fs.watchFile')}`,
  },
  tmp: { source: 'raszi/node-tmp 3d2fe387f3', command: `${MOCHA} --file test/setup-sigint-listener.js test/*-test.js` },
  'write-file-atomic': { source: 'npm/write-file-atomic 7997ea34e3', command: 'node', each: ['test/*.js'] },
  tar: {
    source: 'isaacs/node-tar bef7b1e4ff',
    needs: 'chmodr end-of-stream events-to-array mutate-fs nock rimraf',
    command: 'node',
    each: ['test/{create,extract,list,pack,parse,replace,unpack,update,write-entry}.js'],
    differences: {
      'test after end() was called': OPENS_LATER,
      'test end() method called more than once': OPENS_LATER,
    },
  },
  'tar-fs': { source: 'mafintosh/tar-fs cb1c571fba', needs: 'brittle rimraf', command: 'node test/index.js' },
  yauzl: { source: 'thejoshwolfe/yauzl f5798e1520', needs: 'bl', command: 'node test/test.js' },
  archiver: { source: 'archiverjs/node-archiver 52d1d349df', needs: 'chai mkdirp tar yauzl', command: MOCHA },

  // Streams.
  pump: { source: 'mafintosh/pump 714c0a70a8', command: 'node', each: ['test-*.js'] },
  'end-of-stream': { source: 'mafintosh/end-of-stream cea89de816', command: 'node test.js' },
  split2: { source: 'mcollina/split2 53432f54bd', needs: 'callback-stream', command: 'node test.js' },
  'get-stream': {
    source: 'sindresorhus/get-stream cdbd77bebf',
    needs: 'onetime stream-json',
    command: `${AVA} --match '!*larger than*' --match '!*fetch()*' test/{contents,integration,stream,web-stream,buffer}.js`,
  },
  'iconv-lite': {
    source: 'ashtuchkin/iconv-lite 165af7178c',
    needs: 'semver',
    command: `${MOCHA} test/{bom,cesu8,main,streams,utf16,utf7}-test.js`,
  },

  // Processes and threads.
  execa: {
    source: 'sindresorhus/execa 8017b279e1',
    needs: 'is-in-ci is-running log-process-errors path-exists path-key tempfile',
    command: AVA,
    each: [
      'test/terminate/{cancel,kill-signal}.js',
      'test/ipc/reference.js',
      'test/stdio/{node-stream-custom,web-stream}.js',
      'test/convert/duplex.js',
      'test/return/early-error.js',
    ],
    differences: { '.duplex() abort -> subprocess fail': "expects two sockets' 'close' events in reverse order" },
  },
  'cross-spawn': {
    source: 'moxystudio/node-cross-spawn 77cd97f3ca',
    needs: 'jest mkdirp rimraf',
    command: 'node node_modules/jest/bin/jest.js --env node --runInBand --verbose --transform {}',
  },
  'signal-exit': {
    source: 'tapjs/signal-exit 03dd77a96c',
    needs: 'chai',
    command: 'node',
    each: ['test/*.js'],
    except: ['test/multi-exit.js'],
    differences: {
      // tap also reports the assertion inside each test that fails.
      'The expression evaluated to a falsy value': IGNORES_SIGXFSZ,
      'Expected values to be loosely deep-equal': IGNORES_SIGXFSZ,
      'ifError got unwanted exception': IGNORES_SIGXFSZ,
      'exits properly: SIGXFSZ': IGNORES_SIGXFSZ,
      'exits properly: (external sig) SIGXFSZ': IGNORES_SIGXFSZ,
    },
  },
  commander: {
    source: 'tj/commander.js ba6d13ddb4',
    command: NODE_TEST,
    each: ['tests/command.{executableSubcommand*,parse,exitOverride,configureOutput}.test.*js'],
    except: ['**/*.inspect.test.js'],
  },
  workerpool: {
    source: 'josdejong/workerpool 601124cf86',
    needs: 'find-process',
    command: `${MOCHA} test/{Pool,WorkerHandler,environment}.test.js`,
  },

  // Loaders and stacks.
  resolve: {
    source: 'browserify/resolve d2d30de863',
    needs: 'array.prototype.map copy-dir mkdirp mv object-keys rimraf semver tape tmp',
    command: `node ../node_modules/tape/bin/tape 'test/*.js'`,
    differences: {
      'node:sea': 'gyre lacks that module',
      '(did not run': 'it makes assertions for each built-in module, and gyre has fewer',
      'gyre:worker is a core module': "its list has only Node's modules",
    },
  },
  'require-in-the-middle': {
    source: 'nodejs/require-in-the-middle 2d6cbd8f21',
    needs: 'ipp-printer patterns roundround semver',
    command: `node ../node_modules/tape/bin/tape 'test/*.js'`,
  },
  'import-in-the-middle': {
    source: 'nodejs/import-in-the-middle ca88f2f59a',
    command: 'node --experimental-loader ./hook.mjs',
    each: ['test/{hook,low-level}/*'],
    // These load large packages, or must run without the hook.
    except: ['**/*{date-fns,native-modules,react-email,-got.,openai,vue,disabled,v18-v21,package}*'],
  },
  'source-map-support': { source: 'evanw/node-source-map-support 7b5b81eb14', command: MOCHA },
  depd: { source: 'dougwilson/nodejs-depd 7ad9a48dff', needs: 'safe-buffer', command: `${MOCHA} test/test.js` },
};

module.exports = { SHARED, SUITES };
