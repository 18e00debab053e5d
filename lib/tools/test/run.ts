// run(): test files as a stream of events.

import { ERR_INVALID_ARG_VALUE, ERR_NOT_IMPLEMENTED } from '../../core/errors/common';
import * as check from '../../core/errors/validate';
import { posix as path } from '../../core/path/posix';
import { Readable } from '../../streams/node/readable';
import type { CoverageRun } from './coverage/run';
import { findTestFiles, type Shard, takeShard } from './files';
import { setUpGlobally } from './global-setup';
import { Harness } from './harness';
import { importFile } from './import';
import { checkLimits, type Limits, parseConcurrency, parsePatterns, type Settings } from './options';
import { defaultConcurrency, FilePool, inheritedFlags, isDebugged, settingsAsFlags } from './pool';
import { Report, type Sink } from './report';
import { TestWatch } from './watch';
import { isRunnerChild } from './wire';

interface RunOptions extends Limits {
  argv?: string[];
  concurrency?: number | boolean;
  coverage?: boolean;
  coverageExcludeGlobs?: string | string[];
  coverageIncludeGlobs?: string | string[];
  lineCoverage?: number;
  branchCoverage?: number;
  functionCoverage?: number;
  inspectPort?: number | (() => number);
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  execArgv?: string[];
  files?: string[];
  forceExit?: boolean;
  globalSetupPath?: string;
  globPatterns?: string[];
  isolation?: string;
  only?: boolean;
  setup?: (stream: Readable) => unknown;
  shard?: Shard;
  testNamePatterns?: unknown;
  testSkipPatterns?: unknown;
  watch?: boolean;
}

const UNSUPPORTED = ['randomize', 'rerunFailuresFilePath', 'testTagFilters'];

class TestsStream extends Readable {
  constructor() {
    super({ objectMode: true, read() {} });
  }
}

const checkGlobs = (globs: unknown, name: string) => typeof globs === 'string' || check.checkStringArray(globs, name);
const checkPercent = (percent: unknown, name: string) => check.checkNumber(percent, name, 0, 100);

function startCoverage(options: RunOptions, cwd: string): CoverageRun {
  const { coverageIncludeGlobs, coverageExcludeGlobs, lineCoverage, branchCoverage, functionCoverage } = options;
  return new (require(import('./coverage/run')).CoverageRun)({
    cwd,
    include: [coverageIncludeGlobs ?? []].flat(),
    exclude: [coverageExcludeGlobs ?? []].flat(),
    thresholds: { line: lineCoverage ?? 0, branch: branchCoverage ?? 0, function: functionCoverage ?? 0 },
  });
}

function portFlags({ inspectPort }: RunOptions): string[] {
  if (inspectPort === undefined || !isDebugged()) return [];
  const port = typeof inspectPort === 'function' ? inspectPort() : inspectPort;
  check.checkInteger(port, 'options.inspectPort', 0, 65535);
  return [`--inspect-port=${port}`];
}

function checkOptions(options: RunOptions): void {
  check.checkObject(options, 'options');
  checkLimits(options);
  const checks = {
    argv: check.checkStringArray,
    coverage: check.checkBoolean,
    coverageExcludeGlobs: checkGlobs,
    coverageIncludeGlobs: checkGlobs,
    lineCoverage: checkPercent,
    branchCoverage: checkPercent,
    functionCoverage: checkPercent,
    cwd: check.checkString,
    env: check.checkObject,
    execArgv: check.checkStringArray,
    files: check.checkStringArray,
    forceExit: check.checkBoolean,
    globalSetupPath: check.checkString,
    globPatterns: check.checkStringArray,
    only: check.checkBoolean,
    setup: check.checkFunction,
    shard: check.checkObject,
    watch: check.checkBoolean,
  } as Record<string, (value: unknown, name: string) => void>;
  for (const [name, value] of Object.entries(options)) {
    if (value !== undefined && value !== null) checks[name]?.(value, `options.${name}`);
    if (value && UNSUPPORTED.includes(name)) throw ERR_NOT_IMPLEMENTED(`The "${name}" option of run()`);
  }
  const { files, globPatterns, isolation = 'process', shard }: RunOptions = options;
  check.checkOneOf(isolation, 'options.isolation', ['process', 'none']);
  if (files && globPatterns?.length)
    throw ERR_INVALID_ARG_VALUE(
      'options.globPatterns',
      globPatterns,
      "is not supported when specifying 'options.files'",
    );
  for (const name of ['forceExit', 'shard'] as const) {
    if (options.watch && options[name])
      throw ERR_INVALID_ARG_VALUE(`options.${name}`, options[name], 'is not supported with watch mode');
  }
  if (!shard) return;
  check.checkInteger(shard.total, 'options.shard.total', 1);
  check.checkInteger(shard.index, 'options.shard.index', 1, shard.total);
}

export function run(options: RunOptions = {}): Readable {
  checkOptions(options);
  const cwd = options.cwd ?? process.cwd();
  const concurrency = parseConcurrency(options.concurrency, defaultConcurrency()) ?? 1;
  const settings: Settings = {
    only: options.only ?? false,
    namePatterns: parsePatterns(options.testNamePatterns, 'options.testNamePatterns'),
    skipPatterns: parsePatterns(options.testSkipPatterns, 'options.testSkipPatterns'),
    timeout: options.timeout ?? Infinity,
    forceExit: options.forceExit ?? false,
  };
  const findFiles = () =>
    takeShard(options.files ?? findTestFiles(options.globPatterns ?? [], cwd), options.shard)
      // A test file that ran itself would never stop.
      .filter((file) => !isRunnerChild() || path.resolve(cwd, file) !== process.argv[1]);

  const files = findFiles();

  const stream = new TestsStream();
  const sink: Sink = {
    write(event) {
      stream.emit(event.type, event.data);
      stream.push(event);
    },
    end: () => void stream.push(null),
  };
  async function start(): Promise<void> {
    await options.setup?.(stream);
    const { globalSetupPath, watch } = options;
    const tearDown = await setUpGlobally(globalSetupPath && path.resolve(cwd, globalSetupPath));
    const isolated = options.isolation !== 'none';
    const coverage = options.coverage && !watch ? startCoverage(options, cwd) : undefined;
    if (!isolated && !watch) {
      coverage?.countThisProcess();
      const paths = files.map((file) => path.resolve(cwd, file));
      return Object.assign(new Harness(sink, settings, true, coverage), { tearDown }).load(paths, importFile);
    }
    const processOptions = {
      cwd,
      env: coverage
        ? { ...(options.env ?? process.env), NODE_V8_COVERAGE: coverage.folder }
        : (options.env ?? process.env),
      execArgv: [...inheritedFlags(), ...settingsAsFlags(settings), ...(options.execArgv ?? [])],
      argv: options.argv ?? [],
      timeout: settings.timeout,
      signal: options.signal ?? new AbortController().signal,
    };
    const report = new Report(sink, coverage);
    const optionsForFile = () => ({ ...processOptions, execArgv: [...processOptions.execArgv, ...portFlags(options)] });
    if (watch) await new TestWatch({ findFiles, concurrency, isolated }, processOptions, sink).run();
    else await new FilePool(report, optionsForFile).run(files, concurrency);
    await tearDown();
    await (watch ? sink : report).end();
  }
  start().catch((error) => stream.destroy(error));
  return stream;
}
