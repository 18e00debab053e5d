// Runs test files side by side, and reports them one after another.

import { optionGiven } from '../../core/library/options';
import { os } from '../../io/os/public';
import { FileProcess, type ProcessOptions } from './file-process';
import type { Settings } from './options';
import type { Report, TestEvent } from './report';

export class FilePool {
  readonly running = new Set<FileProcess>();

  constructor(
    readonly report: Report,
    readonly optionsFor: (file: string) => ProcessOptions,
  ) {}

  async run(files: string[], concurrency: number): Promise<void> {
    const { report } = this;
    const outputs = files.map(() => ({ held: [] as TestEvent[], ended: false }));
    let reporting = 0;
    const flush = () => {
      for (; reporting < outputs.length; reporting++) {
        for (const event of outputs[reporting].held.splice(0)) report.write(event);
        if (!outputs[reporting].ended) return;
      }
    };
    const processes = files.map(
      (file, index) =>
        new FileProcess(file, this.optionsFor(file), (event) => {
          outputs[index].held.push(event);
          flush();
        }),
    );
    for (const { data } of processes) report.write({ type: 'test:enqueue', data: { ...data, type: 'test' } });

    const queue = processes.entries();
    const work = async (workerId: number) => {
      for (const [index, file] of queue) {
        this.running.add(file);
        await file.run(workerId);
        this.running.delete(file);
        outputs[index].ended = true;
        flush();
      }
    };
    await Promise.all(files.slice(0, concurrency).map((_, index) => work(index + 1)));
  }
}

/** The flags that give a child these settings. */
export function settingsAsFlags({ only, namePatterns, skipPatterns, timeout, forceExit }: Settings): string[] {
  return [
    ...(only ? ['--test-only'] : []),
    ...(forceExit ? ['--test-force-exit'] : []),
    ...(timeout === Infinity ? [] : [`--test-timeout=${timeout}`]),
    ...namePatterns.map((pattern) => `--test-name-pattern=${pattern}`),
    ...skipPatterns.map((pattern) => `--test-skip-pattern=${pattern}`),
  ];
}

/** The flags of this process that a test file's should share: all but those that say what to run. */
export function inheritedFlags(): string[] {
  const withValue =
    /^(-e|-p|-pe|--eval|--print|--input-type|--(experimental-)?test-isolation|--test-(reporter.*|concurrency|global-setup|shard|timeout|.*-pattern))(=|$)/;
  const { execArgv } = process;
  const isValue = (index: number) => withValue.test(execArgv[index - 1]) && !execArgv[index - 1].includes('=');
  return execArgv.filter(
    (flag, index) => !/^--(test|experimental-test-coverage)$/.test(flag) && !withValue.test(flag) && !isValue(index),
  );
}

/** Test files then take turns, because they share the debugger's port. */
export function isDebugged(): boolean {
  return ['--inspect', '--inspect-wait', '--inspect-brk'].some(optionGiven);
}

/** One core is left for the runner. */
export function defaultConcurrency(): number {
  return Math.max(os.availableParallelism() - 1, 1);
}
