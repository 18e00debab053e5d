const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { Client, startDebugged } = require('../../support/debugger.js');

const STAY = 'setInterval(() => {}, 1000);';

describe('a debugger', { concurrency: 3 }, () => {
  const firstLines = [
    ['CommonJS', { 'app.js': '\nconsole.log(1);', 'pre.js': 'void 0;' }, ['-r', './pre.js', 'app.js'], 'app.js:2'],
    ['TypeScript', { 'app.ts': 'type N = number;\nconsole.log(1 as N);' }, ['app.ts'], 'app.ts:2'],
    [
      'an ES module',
      {
        'app.mjs': 'import "node:fs"; import "./a.json" with { type: "json" }; import "./b.mjs";',
        'a.json': '1',
        'b.mjs': 'console.log(1);',
      },
      ['app.mjs'],
      'b.mjs:1',
    ],
    ['imported CommonJS', { 'app.mjs': 'import "./b.cjs";', 'b.cjs': '\nconsole.log(1);' }, ['app.mjs'], 'b.cjs:2'],
    ['--eval', {}, ['-e', 'console.log(1)'], '[eval]:1'],
  ];
  for (const [name, files, args, place] of firstLines) {
    test(`stops at the first line of ${name}, and the program waits for it at the end`, async (t) => {
      const program = startDebugged(t, files, ['--inspect-brk=0', ...args]);
      const client = await (await program.attach()).begin();
      const pause = await client.paused();
      assert.deepEqual([pause.place, pause.reason], [place, 'Break on start']);
      await client.call('Debugger.resume');
      await program.printed(/^1\n[\s\S]*Waiting for the debugger|Waiting for the debugger[\s\S]*^1\n/m);
      assert.equal(await client.call('Runtime.evaluate', { expression: '1' }).catch(() => 'gone'), 'gone');
      client.socket.close();
      assert.deepEqual(await program.ended, [0, null]);
    });
  }

  test('sets a breakpoint by URL, steps, and sees who scheduled the callback', async (t) => {
    const source = `function later(price: number) {
      const total: number = price * 2;
      console.log('total é', total);
    }
    function schedule() { setTimeout(() => require('node:fs').stat('.', () => later(21))); }
    schedule();`;
    const program = startDebugged(t, { 'app.ts': source }, ['--inspect-wait=0', 'app.ts']);
    const url = require('node:url').pathToFileURL(program.at('app.ts')).href;
    const client = await (await program.attach()).begin({
      'Debugger.setAsyncCallStackDepth': { maxDepth: 8 },
      'Debugger.setBreakpointByUrl': { url, lineNumber: 1 },
    });
    const pause = await client.paused();
    assert.deepEqual([pause.place, await pause.read('price')], ['app.ts:2', 21]);
    assert.match(JSON.stringify(pause.asyncStackTrace.parent), /"functionName":"schedule"/);
    await client.call('Debugger.stepOver');
    assert.equal(await (await client.paused()).read('total'), 42);
    await client.call('Debugger.resume');
    const { args, stackTrace } = await client.event('Runtime.consoleAPICalled');
    assert.deepEqual([...args.map(({ value }) => value), stackTrace.callFrames[0].url], ['total é', 42, url]);
  });

  test('pauses on an uncaught exception, and not on a caught one', async (t) => {
    const scripts = ['\ntry { null.a } catch {}\nnull.b;', 'setTimeout(() => {\ntry { null.a } catch {}\nnull.b; });'];
    for (const script of scripts) {
      const program = startDebugged(t, { 'app.js': script }, ['--inspect-wait=0', 'app.js']);
      const client = await (await program.attach()).begin({ 'Debugger.setPauseOnExceptions': { state: 'uncaught' } });
      assert.equal((await client.paused()).place, 'app.js:3');
      await client.call('Debugger.resume');
      assert.match((await client.event('Runtime.exceptionThrown')).exceptionDetails.exception.description, /'b'/);
      client.socket.close();
      assert.deepEqual(await program.ended, [1, null]);
      assert.equal(program.output.match(/reading 'b'/g).length, 1);
    }
  });

  test('comes after SIGUSR1 into an endless loop, finds older contexts, and leaves the program running', async (t) => {
    const source = `const { log } = console;
      const context = require('node:vm').createContext({ log }, { name: 'older' });
      require('node:vm').runInContext('var going = true; log("spinning"); while (going);', context, 'spin.js');
      log('freed');
      process.stdin.resume();`;
    const program = startDebugged(t, { 'app.js': source }, ['--inspect-port=0', 'app.js']);
    await program.printed(/spinning/);
    program.child.kill('SIGUSR1');
    const client = await (await program.attach()).begin({ 'Debugger.pause': {} });
    const pause = await client.paused();
    assert.equal(pause.place, 'spin.js:1');
    const nextName = async () => (await client.event('Runtime.executionContextCreated')).context.name;
    assert.ok([await nextName(), await nextName()].includes('older'));
    await pause.read('going = false');
    await client.call('Debugger.resume');
    assert.equal((await client.event('Runtime.consoleAPICalled')).args[0].value, 'freed');
    await client.call('Debugger.pause');
    client.socket.close();
    program.child.stdin.end();
    assert.deepEqual(await program.ended, [0, null]);
  });

  test('does not come after SIGUSR1 with --disable-sigusr1', async (t) => {
    const script = `process.kill(process.pid, 'SIGUSR1'); setTimeout(() => console.log(inspector.url()), 400)`;
    const program = startDebugged(t, {}, ['--inspect-port=0', '--disable-sigusr1', '-e', script]);
    assert.deepEqual([await program.ended, program.output], [[0, null], 'undefined\n']);
  });

  test('can end the program from its console during a pause', async (t) => {
    const program = startDebugged(t, {}, ['--inspect-wait=0', '-e', 'debugger; console.log("ran on")']);
    const client = await (await program.attach()).begin();
    await client.paused();
    client.write({ id: 99, method: 'Runtime.evaluate', params: { expression: 'process.exit(3)' } });
    await program.printed(/Waiting for the debugger/);
    client.socket.close();
    assert.deepEqual(await program.ended, [3, null]);
    assert.doesNotMatch(program.output, /ran on/);
  });

  test('does not keep a signal from ending a program that has finished, even one that listened for it', async (t) => {
    const program = startDebugged(t, {}, ['--inspect-wait=0', '-e', 'process.on("SIGINT", () => {})']);
    await (await program.attach()).begin();
    await program.printed(/Waiting for the debugger/);
    program.child.kill('SIGINT');
    assert.deepEqual(await program.ended, [null, 'SIGINT']);
  });

  test('does not cost a paused program its profile when a signal ends it', async (t) => {
    const flags = ['--inspect-wait=0', '--cpu-prof', '--cpu-prof-name=profile.json'];
    const program = startDebugged(t, {}, [...flags, '-e', 'debugger']);
    await (await (await program.attach()).begin()).paused();
    program.child.kill('SIGINT');
    assert.deepEqual(await program.ended, [null, 'SIGINT']);
    assert.equal(require(program.at('profile.json')).nodes[0].callFrame.functionName, '(root)');
  });

  const workerFiles = {
    'app.js': `globalThis.worker = new (require('node:worker_threads').Worker)('./job.js', { name: 'job' }); ${STAY}`,
    'job.js': 'const answer = 42;\ndebugger;',
  };
  const domains = {
    NodeWorker: {
      enable: { 'NodeWorker.enable': { waitForDebuggerOnStart: true } },
      events: ['NodeWorker.attachedToWorker', 'NodeWorker.detachedFromWorker'],
      send: (main, sessionId, message) =>
        main.call('NodeWorker.sendMessageToWorker', { sessionId, message: JSON.stringify(message) }),
      open: ({ method, params }) => method === 'NodeWorker.receivedMessageFromWorker' && JSON.parse(params.message),
    },
    Target: {
      enable: { 'Target.setAutoAttach': { autoAttach: true, waitForDebuggerOnStart: true, flatten: true } },
      events: ['Target.attachedToTarget', 'Target.detachedFromTarget'],
      send: (main, sessionId, message) => main.write({ ...message, sessionId }),
      open: ({ sessionId, ...message }) => sessionId && message,
    },
  };
  for (const [name, { enable, events, send, open }] of Object.entries(domains)) {
    test(`reaches a worker through the ${name} domain, which can be terminated while it is paused`, async (t) => {
      const program = startDebugged(t, workerFiles, ['--inspect-wait=0', 'app.js']);
      const main = await (await program.attach()).begin(enable);
      const { sessionId, waitingForDebugger, workerInfo, targetInfo } = await main.event(events[0]);
      assert.deepEqual([waitingForDebugger, (workerInfo ?? targetInfo).title], [true, '[worker 1] job']);
      const worker = Object.assign(new Client(), { write: (message) => send(main, sessionId, message) });
      main.onMessage = (message) => open(message) && worker.receive(open(message));
      const pause = await (await worker.begin()).paused();
      assert.deepEqual([pause.place, await pause.read('answer')], ['job.js:2', 42]);
      await main.call('Runtime.evaluate', { expression: 'worker.terminate()', awaitPromise: true });
      assert.equal((await main.event(events[1])).sessionId, sessionId);
    });
  }

  test('lets a waiting worker go when it leaves', async (t) => {
    const program = startDebugged(t, { ...workerFiles, 'job.js': 'console.log("job ran")' }, [
      '--inspect-wait=0',
      'app.js',
    ]);
    const main = await (await program.attach()).begin(domains.NodeWorker.enable);
    await main.event('NodeWorker.attachedToWorker');
    main.socket.close();
    await program.printed(/job ran/);
  });

  const launchers = {
    '--watch': [{ 'app.js': 'debugger;' }, ['--watch', 'app.js'], 0],
    '--test': [{ 'app.js': 'debugger;' }, ['--test', 'app.js'], 0],
    'fork()': [{ 'app.js': 'debugger;', 'main.js': 'require("node:child_process").fork("app.js")' }, ['main.js'], 1],
  };
  for (const [name, [files, args, parents]] of Object.entries(launchers)) {
    test(`reaches a program that ${name} starts`, async (t) => {
      const program = startDebugged(t, files, ['--inspect-wait=0', ...args]);
      if (parents) await (await program.attach()).begin();
      const client = await (await program.attach()).begin();
      assert.equal((await client.paused()).place, 'app.js:1');
    });
  }
});
