// Watch mode: runs every test file, and then again those that a change affects, and new ones.

import { addAbortListener } from '../../core/events/abort-listener';
import { setTimeout } from '../../core/loop/timers';
import { posix as path } from '../../core/path/posix';
import { fs } from '../../io/fs/public';
import { os } from '../../io/os/public';
import { variable, watchLoads } from '../../native/load-watch';
import { close, type ResourceId } from '../../native/resource';
import type { CoverageRun } from './coverage/run';
import type { ProcessOptions } from './file-process';
import { FilePool } from './pool';
import { Report, type Sink } from './report';

const SETTLE_MS = 100;

export interface WatchPlan {
  findFiles(): string[];
  concurrency: number;
  coverage?: CoverageRun;
  /** Without it the files share a process, though not the runner's, which could not load a module afresh. */
  isolated: boolean;
}

/** The latest process of a test file, and what it loaded. */
interface Run {
  loads: ResourceId;
  /** Aborted once any of that has changed, which ends the process if it is still running. */
  outdated: AbortController;
  /** The files that ran with this one. */
  argv: string[];
}

/** Where a test may write, load and rewrite files, which must not make it run without end. */
function scratchFolder(testFile: string): string | undefined {
  const temporary = path.join(os.tmpdir(), '/');
  return testFile.startsWith(temporary) ? undefined : temporary;
}

export class TestWatch {
  readonly #runs = new Map<string, Run>();
  readonly #folders = new Map<string, { close(): void }>();
  readonly #settled = setTimeout(() => this.#wake(), SETTLE_MS);
  #woken = Promise.withResolvers<void>();

  constructor(
    readonly plan: WatchPlan,
    readonly options: ProcessOptions,
    readonly sink: Sink,
  ) {}

  /** Ends when the signal is aborted. */
  async run(): Promise<void> {
    const { signal } = this.options;
    const abortListener = addAbortListener(signal, () => this.#wake());
    try {
      for (let first = true; !signal.aborted; first = false) {
        this.#woken = Promise.withResolvers();
        const due = this.#findDue();
        if (first || due.size > 0) await this.#runRound(due, first);
        await this.#woken.promise;
      }
    } finally {
      abortListener[Symbol.dispose]();
      for (const folder of this.#folders.values()) folder.close();
      for (const { loads } of this.#runs.values()) close(loads);
    }
  }

  #wake(): void {
    this.#woken.resolve();
  }

  /** Each file that has no current run, with the files that share its process. */
  #findDue(): Map<string, string[]> {
    const files = this.plan.findFiles();
    for (const folder of ['.', ...files.map((file) => path.dirname(file))]) this.#watchForNewFiles(folder);
    const isShared = !this.plan.isolated && files.length > 0;
    const due = new Map(isShared ? [[files[0], files.slice(1)]] : files.map((file) => [file, [] as string[]]));
    for (const [file, { loads, outdated, argv }] of this.#runs) {
      if (!outdated.signal.aborted && due.get(file)?.join('\0') === argv.join('\0')) {
        due.delete(file);
        continue;
      }
      close(loads);
      this.#runs.delete(file);
    }
    return due;
  }

  #watchForNewFiles(name: string): void {
    const folder = path.resolve(this.options.cwd, name);
    if (this.#folders.has(folder) || !fs.existsSync(folder)) return;
    const watcher = fs.watch(folder, (event: string) => event === 'rename' && this.#settled.refresh());
    this.#folders.set(folder, watcher);
  }

  async #runRound(due: Map<string, string[]>, first: boolean): Promise<void> {
    const { sink } = this;
    if (!first) sink.write({ type: 'test:watch:restarted' });
    const report = new Report({ write: (event) => sink.write(event), end: () => undefined }, this.plan.coverage);
    const pool = new FilePool(report, (file) => this.#begin(file, due.get(file) ?? []));
    await pool.run([...due.keys()], this.plan.concurrency);
    report.end();
    sink.write({ type: 'test:watch:drained' });
  }

  #begin(file: string, argv: string[]): ProcessOptions {
    const outdated = new AbortController();
    const onChange = () => {
      outdated.abort('A file that the test uses has changed');
      // Other files that use it are about to be told too, and belong in the same round.
      this.#settled.refresh();
    };
    const loads = watchLoads(onChange, scratchFolder(path.resolve(this.options.cwd, file)));
    this.#runs.set(file, { loads, outdated, argv });
    const { options } = this;
    const [name, address] = variable(loads);
    return {
      ...options,
      env: { ...options.env, [name]: address },
      execArgv: [...options.execArgv, ...(this.plan.isolated ? [] : ['--test', '--test-isolation=none'])],
      argv: this.plan.isolated ? options.argv : argv,
      signal: AbortSignal.any([options.signal, outdated.signal]),
    };
  }
}
