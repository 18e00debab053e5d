// `gyre --test [files or globs]`.

import { scriptArguments } from '../../native/launch';
import path from '../../node/path';
import { ERR_INVALID_ARG_VALUE } from '../errors/common';
import { preloadModules } from '../modules/commonjs/loader';
import { optionValue, optionValues } from '../options';
import { debuglog } from '../util/debuglog';
import { checkInteger } from '../validate';
import { findTestFiles, type Shard, takeShard } from './files';
import { defaultHarness } from './harness';
import { importFile, importFromCwd } from './import';
import { type Settings, settingsFromFlags } from './options';
import { reportersFromFlags } from './output';
import { defaultConcurrency, FilePool, inheritedFlags, settingsAsFlags } from './pool';
import { Report } from './report';

function shardFromFlag(): Shard | undefined {
  const flag = optionValue('--test-shard');
  if (flag === undefined) return undefined;
  const [, index, total] = /^(\d+)\/(\d+)$/.exec(flag)?.map(Number) ?? [];
  if (index >= 1 && index <= total) return { index, total };
  throw ERR_INVALID_ARG_VALUE('--test-shard', flag, 'must be in the form of <index>/<total>');
}

async function runInChildren(files: string[], concurrency: number, settings: Settings): Promise<void> {
  const report = new Report(reportersFromFlags());
  const interruption = new AbortController();
  const pool = new FilePool(report, {
    cwd: process.cwd(),
    env: process.env,
    execArgv: [...inheritedFlags(), ...settingsAsFlags(settings)],
    argv: [],
    timeout: settings.timeout,
    signal: interruption.signal,
  });
  const interrupt = () => {
    report.write({ type: 'test:interrupted', data: { tests: [...pool.running].map(({ data }) => data) } });
    interruption.abort('The test run was interrupted');
    report.end();
    process.exit(1);
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  await pool.run(files, concurrency);
  if (!report.success) process.exitCode = 1;
  await report.end();
  if (settings.forceExit) process.exit();
}

export async function runTestCommand(): Promise<void> {
  const patterns = scriptArguments();
  const settings = settingsFromFlags();
  const isolation = optionValue('--test-isolation') ?? 'process';
  const concurrency = isolation === 'none' ? 1 : Number(optionValue('--test-concurrency') ?? defaultConcurrency());
  checkInteger(concurrency, '--test-concurrency', 1);
  debuglog('test_runner')('%o', { concurrency, timeout: settings.timeout, isolation });

  // A mistyped name must not look like a run that passed.
  const found = findTestFiles(patterns, process.cwd());
  const missing =
    found.length === 0
      ? patterns
      : patterns.filter((each) => findTestFiles([each], '.').length === 0 && !/[*?[{]/.test(each));
  if (missing.length > 0) {
    process.stderr.write(`Could not find '${missing.join(', ')}'\n`);
    process.exit(1);
  }
  const files = takeShard(found, shardFromFlag());
  if (isolation === 'process') return runInChildren(files, concurrency, settings);
  process.env.NODE_TEST_WORKER_ID = '1';
  preloadModules(optionValues('--require'));
  for (const specifier of optionValues('--import')) await importFromCwd(specifier);
  return defaultHarness().load(
    files.map((file) => path.resolve(file)),
    importFile,
  );
}
