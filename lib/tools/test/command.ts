// `gyre --test [files or globs]`.

import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkInteger } from '../../core/errors/validate';
import { optionEnabled, optionValue, optionValues } from '../../core/library/options';
import { posix as path } from '../../core/path/posix';
import { debuglog } from '../../core/util/debuglog';
import { preloadModules } from '../../host/modules/commonjs/preload';
import { fs } from '../../io/fs/public';
import { scriptArguments } from '../../native/launch';
import type { ProcessOptions } from './file-process';
import { findTestFiles, type Shard, takeShard } from './files';
import { setUpGlobally, type TearDown } from './global-setup';
import { defaultHarness } from './harness';
import { importFile, importFromCwd } from './import';
import { coverageFromFlags, type Settings, settingsFromFlags } from './options';
import { reportersFromFlags } from './output';
import { defaultConcurrency, FilePool, inheritedFlags, isDebugged, settingsAsFlags } from './pool';
import { Report } from './report';
import type { WatchPlan } from './watch';
import { isRunnerChild } from './wire';

function shardFromFlag(): Shard | undefined {
  const flag = optionValue('--test-shard');
  if (flag === undefined) return undefined;
  const [, index, total] = /^(\d+)\/(\d+)$/.exec(flag)?.map(Number) ?? [];
  if (index >= 1 && index <= total) return { index, total };
  throw ERR_INVALID_ARG_VALUE('--test-shard', flag, 'must be in the form of <index>/<total>');
}

function childOptions(settings: Settings, signal: AbortSignal): ProcessOptions {
  const execArgv = [...inheritedFlags(), ...settingsAsFlags(settings)];
  return { cwd: process.cwd(), env: process.env, execArgv, argv: [], timeout: settings.timeout, signal };
}

function onInterrupt(listener: () => void): void {
  process.once('SIGINT', listener).once('SIGTERM', listener);
}

const setupFile = () => (isRunnerChild() ? undefined : optionValue('--test-global-setup'));

/** In a runner that loads no test itself. The set-up may need a preloaded compiler. */
function setUp(): Promise<TearDown> {
  if (setupFile()) preloadModules(optionValues('--require'));
  return setUpGlobally(setupFile());
}

async function runInChildren(files: string[], concurrency: number, settings: Settings): Promise<void> {
  const report = new Report(reportersFromFlags(), coverageFromFlags());
  const tearDown = await setUp();
  const interruption = new AbortController();
  const options = childOptions(settings, interruption.signal);
  const pool = new FilePool(report, () => options);
  onInterrupt(async () => {
    report.write({ type: 'test:interrupted', data: { tests: [...pool.running].map(({ data }) => data) } });
    interruption.abort('The test run was interrupted');
    await tearDown();
    report.end();
    process.exit(1);
  });
  await pool.run(files, concurrency);
  if (interruption.signal.aborted) return;
  // The report is whole even if tearing down fails.
  await tearDown().finally(() => report.end());
  if (!report.success) process.exitCode = 1;
  if (settings.forceExit) process.exit();
}

async function runOnChanges(plan: WatchPlan, settings: Settings): Promise<void> {
  const sink = reportersFromFlags();
  const tearDown = await setUp();
  const interruption = new AbortController();
  onInterrupt(() => interruption.abort('The test run was interrupted'));
  const { TestWatch } = require(import('./watch'));
  await new TestWatch(plan, childOptions(settings, interruption.signal), sink).run();
  await tearDown();
  process.exit();
}

export async function runTestCommand(): Promise<void> {
  const patterns = scriptArguments();
  const settings = settingsFromFlags();
  const isolation = optionValue('--test-isolation') ?? 'process';
  const isSerial = isolation === 'none' || isDebugged();
  const concurrency = isSerial ? 1 : Number(optionValue('--test-concurrency') ?? defaultConcurrency());
  checkInteger(concurrency, '--test-concurrency', 1);
  debuglog('test_runner')('%o', { concurrency, timeout: settings.timeout, isolation });

  const found = findTestFiles(patterns, process.cwd());
  // A mistyped name must not look like a run that passed.
  const missing = patterns.filter((each) => !/[*?[{(]/.test(each) && !fs.existsSync(each));
  if (missing.length > 0) {
    process.stderr.write(`Could not find '${missing.join(', ')}'\n`);
    process.exit(1);
  }
  if (optionEnabled('--watch')) {
    const findFiles = () => takeShard(findTestFiles(patterns, process.cwd()), shardFromFlag());
    return runOnChanges(
      { findFiles, concurrency, isolated: isolation === 'process', coverage: coverageFromFlags() },
      settings,
    );
  }
  const files = takeShard(found, shardFromFlag());
  if (isolation === 'process') return runInChildren(files, concurrency, settings);
  process.env.NODE_TEST_WORKER_ID = '1';
  const tearDown = await setUpGlobally(setupFile());
  preloadModules(optionValues('--require'));
  for (const specifier of optionValues('--import')) await importFromCwd(specifier);
  return Object.assign(defaultHarness(), { tearDown }).load(
    files.map((file) => path.resolve(file)),
    importFile,
  );
}
