// The coverage of one test run. Its processes write their counts into a folder of its own.

import { checkNumber } from '../../../core/errors/validate';
import { optionEnabled, optionValue, optionValues } from '../../../core/library/options';
import { posix as path } from '../../../core/path/posix';
import { debugging } from '../../../core/process/debugging';
import { fs } from '../../../io/fs/public';
import { os } from '../../../io/os/public';
import { finishCoverage } from '../../../native/inspector';
import { startCoverage } from '../../inspector/coverage';
import { finishWithRealm } from '../../inspector/ending';
import { defaultPatterns } from '../files';
import { KINDS, type Summary, Tally } from './summary';

export interface CoverageSettings {
  cwd: string;
  include: string[];
  exclude: string[];
  thresholds: Summary['thresholds'];
}

export class CoverageRun {
  readonly folder = `${fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-coverage-'))}`;
  /** Whoever set the variable gets the files too. */
  readonly #outerFolder = process.env.NODE_V8_COVERAGE;
  #countsThisProcess = false;

  constructor(readonly settings: CoverageSettings) {}

  countChildren(): void {
    process.env.NODE_V8_COVERAGE = this.folder;
    finishWithRealm();
  }

  countThisProcess(): void {
    this.#countsThisProcess = true;
    startCoverage(this.folder);
  }

  /** Call it when the tests have ended: once, or in watch mode after each round. */
  summarize(): Summary {
    const { cwd, thresholds } = this.settings;
    if (this.#countsThisProcess) finishCoverage();
    try {
      const tally = new Tally((file) => this.#isWanted(file), optionEnabled('--enable-source-maps'));
      for (const name of this.#names()) tally.add(JSON.parse(`${fs.readFileSync(path.join(this.folder, name))}`));
      return { workingDirectory: cwd, ...tally.summarize(), thresholds };
    } finally {
      if (optionEnabled('--watch')) this.#passFilesOn();
      else this.cleanUp();
    }
  }

  #passFilesOn(): void {
    const outer = this.#outerFolder;
    if (outer) fs.mkdirSync(outer, { recursive: true });
    for (const name of this.#names()) {
      if (outer) fs.copyFileSync(path.join(this.folder, name), path.join(outer, name));
      fs.rmSync(path.join(this.folder, name));
    }
  }

  cleanUp(): void {
    if (!fs.existsSync(this.folder)) return;
    this.#passFilesOn();
    fs.rmSync(this.folder, { recursive: true, force: true });
    if (process.env.NODE_V8_COVERAGE !== this.folder) return;
    if (this.#outerFolder) process.env.NODE_V8_COVERAGE = this.#outerFolder;
    else delete process.env.NODE_V8_COVERAGE;
  }

  #names(): string[] {
    return (fs.readdirSync(this.folder) as string[]).filter((name) => name.endsWith('.json')).sort();
  }

  readonly #verdicts = new Map<string, boolean>();

  #isWanted(file: string): boolean {
    return this.#verdicts.getOrInsertComputed(file, () => {
      const { cwd, include, exclude } = this.settings;
      const matches = (glob: string) =>
        path.matchesGlob(path.relative(cwd, file), glob) || path.matchesGlob(file, glob);
      if ((exclude.length > 0 ? exclude : defaultPatterns()).some(matches)) return false;
      return include.length > 0 ? include.some(matches) : !file.includes('/node_modules/');
    });
  }
}

/** What a summary falls short of. */
export function missedThresholds({ totals, thresholds }: Summary): string[] {
  return KINDS.flatMap((kind) => {
    const name = kind.toLowerCase() as Lowercase<typeof kind>;
    const [actual, least] = [totals[`covered${kind}Percent`], thresholds[name]];
    return actual < least ? `Error: ${actual.toFixed(2)}% ${name} coverage does not meet threshold of ${least}%.` : [];
  });
}

function thresholdFrom(flag: string): number {
  const percent = Number(optionValue(flag) ?? 0);
  checkNumber(percent, flag, 0, 100);
  return percent;
}

export let startedByFlags: CoverageRun | undefined;

/** For --experimental-test-coverage, before any of the program has been compiled. */
export function startCoverageFromFlags(): void {
  const run = new CoverageRun({
    cwd: process.cwd(),
    include: optionValues('--test-coverage-include'),
    exclude: optionValues('--test-coverage-exclude'),
    thresholds: {
      line: thresholdFrom('--test-coverage-lines'),
      branch: thresholdFrom('--test-coverage-branches'),
      function: thresholdFrom('--test-coverage-functions'),
    },
  });
  // A runner that only starts other processes has nothing to count but its reporters.
  if (optionEnabled('--test') && optionValue('--test-isolation') !== 'none') run.countChildren();
  else run.countThisProcess();
  startedByFlags = run;
  // A process that only inherited the flag has no tests to report.
  debugging.afterCoverage = () => run.cleanUp();
}
