// Runs one test file in a child process.

import { addAbortListener } from '../../core/events/abort-listener';
import { clearTimeout, MAX_DELAY, setTimeout, type Timeout } from '../../core/loop/timers';
import { posix as path } from '../../core/path/posix';
import { childProcess } from '../../io/child-process/public';
import type { Readable } from '../../streams/node/readable';
import { type TestFailure, testFailure } from './errors';
import { type Result, stopwatch, type TestData, type TestEvent } from './report';
import { contextFor, type Message, parseLine } from './wire';

export interface ProcessOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  execArgv: string[];
  argv: string[];
  timeout: number;
  signal: AbortSignal;
}

// A child times its own tests out. The runner steps in, this much later, when it is stuck or will not exit.
const GRACE_MS = 1000;
const FROM_INSPECTOR = /^(Debugger (listening on ws:|attached\.)|Waiting for the debugger to disconnect)/;

function onLines(stream: Readable | null, listener: (line: string) => void): void {
  let partial = '';
  stream?.setEncoding('utf8');
  stream?.on('data', (text: string) => {
    let start = 0;
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', start)) {
      listener(partial + text.slice(start, end + 1));
      partial = '';
      start = end + 1;
    }
    partial += text.slice(start);
  });
  stream?.on('end', () => partial && listener(`${partial}\n`));
}

export class FileProcess {
  readonly data: TestData & { file: string };
  #failure: TestFailure | undefined;
  #watchdog: Timeout | undefined;
  #longestAllowed = 0;
  #reportedTests = false;
  #reportedFailure = false;
  readonly #unfinished = new Set<number | undefined>();

  constructor(
    name: string,
    readonly options: ProcessOptions,
    readonly write: (event: TestEvent) => void,
  ) {
    this.data = { name, nesting: 0, file: path.resolve(options.cwd, name), line: 1, column: 1 };
  }

  async run(workerId: number): Promise<void> {
    const { signal } = this.options;
    const elapsed = stopwatch();
    this.write({ type: 'test:dequeue', data: { ...this.data, type: 'test' } });
    if (signal.aborted) this.#failure = testFailure(signal.reason, 'testAborted');
    else await this.#spawn(workerId);

    const error = this.#failure;
    const details = { duration_ms: elapsed(), type: 'test' as const, ...(error && { error }) };
    const result: Result = { ...this.data, testNumber: 0, details };
    const passed = !error && !this.#reportedFailure;
    this.write({ type: 'test:complete', data: { ...result, details: { ...details, passed } } });
    // The file has a result of its own only when those of its tests do not tell the whole story.
    if (this.#reportedTests && !error) return;
    this.write({ type: 'test:start', data: this.data });
    this.write({ type: error ? 'test:fail' : 'test:pass', data: result });
  }

  async #spawn(workerId: number): Promise<void> {
    const { cwd, env, execArgv, argv, signal, timeout } = this.options;
    const { file } = this.data;
    const child = childProcess.spawn(process.execPath, [...execArgv, file, ...argv], {
      cwd,
      env: { ...env, NODE_TEST_CONTEXT: contextFor(process.pid), NODE_TEST_WORKER_ID: `${workerId}` },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const stop = (failure: TestFailure) => {
      this.#failure ??= failure;
      child.kill('SIGKILL');
      // A grandchild may be holding them open.
      child.stdout?.destroy();
      child.stderr?.destroy();
    };
    const watch = () => {
      clearTimeout(this.#watchdog);
      const limit = Math.max(timeout, this.#longestAllowed) + GRACE_MS;
      const message = `test timed out after ${timeout}ms`;
      if (limit <= MAX_DELAY)
        this.#watchdog = setTimeout(() => stop(testFailure(message, 'testTimeoutFailure')), limit);
    };
    watch();
    onLines(child.stderr, (message) => {
      // A reporter may hold text back, and the child may be waiting for someone to read this.
      if (FROM_INSPECTOR.test(message)) process.stderr.write(message);
      else this.write({ type: 'test:stderr', data: { file, message } });
    });
    onLines(child.stdout, (line) => {
      const [printed, message] = parseLine(line);
      if (printed) this.write({ type: 'test:stdout', data: { file, message: message ? `${printed}\n` : printed } });
      if (!message) return;
      this.#receive(message);
      watch();
    });

    const abortListener = addAbortListener(signal, () => stop(testFailure(signal.reason, 'testAborted')));
    const [exitCode, exitSignal] = await new Promise<unknown[]>((resolve) => {
      child.on('close', (...status: unknown[]) => resolve(status));
      child.on('error', (error: Error) => stop(testFailure(error, 'testCodeFailure')));
    });
    abortListener[Symbol.dispose]();
    clearTimeout(this.#watchdog);
    const isExplained = exitCode === 0 || (exitCode === 1 && this.#reportedFailure);
    if (isExplained && this.#unfinished.size === 0) return;
    this.#failure ??= Object.assign(testFailure('test failed', 'testCodeFailure'), { exitCode, signal: exitSignal });
  }

  #receive(message: Message): void {
    if (message.type === 'allow') {
      this.#longestAllowed = Math.max(this.#longestAllowed, message.timeout);
      return;
    }
    if (message.type === 'test:dequeue') this.#unfinished.add(message.data.testId);
    if (message.type === 'test:complete') this.#unfinished.delete(message.data.testId);
    if (message.type === 'test:pass' || message.type === 'test:fail') this.#reportedTests = true;
    if (message.type === 'test:fail' && message.data.todo === undefined) this.#reportedFailure = true;
    this.write(message);
  }
}
