// process.report: when a diagnostic report is written, and where.

import { checkBoolean, checkObject, checkString } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { optionEnabled, optionValue } from '../../core/library/options';
import { resolve } from '../../core/path/posix';
import { thread } from '../../core/process/thread';
import { fs } from '../../io/fs/public';
import { signalNumber } from '../../io/os/signals';
import { setFatalReport } from '../../native/report';
import { writeFully } from '../../native/stdio';
import { settleStdio } from '../process/stdio';
import { nextName } from '../v8/file-names';
import { later, type Occasion, reportContents } from './contents';

const STDERR = 2;
const STREAMS = new Map([
  ['stdout', 1],
  ['stderr', STDERR],
]);

const settings = lazy(() => ({
  directory: optionValue('--report-dir') ?? '',
  filename: optionValue('--report-filename') ?? '',
  compact: optionEnabled('--report-compact'),
  signal: optionValue('--report-signal') ?? 'SIGUSR2',
  excludeNetwork: optionEnabled('--report-exclude-network'),
  excludeEnv: optionEnabled('--report-exclude-env'),
  reportOnFatalError: optionEnabled('--report-on-fatalerror'),
  reportOnSignal: optionEnabled('--report-on-signal'),
  reportOnUncaughtException: optionEnabled('--report-uncaught-exception'),
}));

function reportText(occasion: Occasion): string {
  return `${JSON.stringify(reportContents(occasion, settings()), null, settings().compact ? 0 : 2)}\n`;
}

/** Returns the file's name, or '' if it could not be written: that must not end a program. */
function write(event: string, trigger: string, error: unknown, name?: string): string {
  const filename = name || settings().filename || nextName('report', '.json');
  const text = reportText({ event, trigger, filename, error });
  settleStdio();
  const fd = STREAMS.get(filename);
  if (fd) {
    writeFully(fd, text);
    return filename;
  }
  try {
    // The environment often holds secrets.
    fs.writeFileSync(resolve(settings().directory, filename), text, { mode: 0o600 });
  } catch (failure) {
    writeFully(STDERR, `\nFailed to write Node.js report file: ${(failure as Error).message}\n`);
    return '';
  }
  writeFully(STDERR, `\nWriting Node.js report to file: ${filename}\nNode.js report completed\n`);
  return filename;
}

export function reportUncaught(error: unknown): void {
  if (settings().reportOnUncaughtException) write('Exception', 'Exception', error);
}

/** No script can run once the heap is full, so the report is made now, and native code fills in its figures. */
export function applyFatalSettings(): void {
  const { reportOnFatalError, directory, filename: chosen } = settings();
  const name = (stamp: string) => chosen || `report.${stamp}.${process.pid}.${thread.id}.001.json`;
  const path = STREAMS.has(chosen) ? chosen : resolve(directory, name('\0'));
  const occasion = { event: later('event'), trigger: 'OOMError', filename: name(later('stamp')), error: 'No stack.' };
  setFatalReport(reportOnFatalError ? { text: reportText({ ...occasion, isAhead: true }), path } : undefined);
}

let listening: { signal: string; listener(): void } | undefined;

export function applySignalSettings(): void {
  if (listening) process.off(listening.signal, listening.listener);
  const { signal } = settings();
  const listener = () => void write(signal, 'Signal', 'No stack.');
  listening = settings().reportOnSignal && thread.isMain ? { signal, listener } : undefined;
  if (!listening) return;
  signalNumber(signal);
  process.on(signal, listener);
}

export const report = {
  getReport(error: unknown = new Error('JavaScript Callstack')): object {
    checkObject(error, 'err');
    const occasion = { event: 'JavaScript API', trigger: 'GetReport', filename: null, error };
    return reportContents(occasion, settings());
  },
  writeReport(...args: unknown[]): string {
    const hasName = typeof args[0] !== 'object' || args[0] === null;
    const [name = '', error = new Error('JavaScript Callstack')] = hasName ? args : ['', args[0]];
    checkString(name, 'file');
    checkObject(error, 'err');
    return write('JavaScript API', 'API', error, name);
  },
};

const TEXTS = ['directory', 'filename', 'signal'] as const;
const SWITCHES = [
  'compact',
  'excludeNetwork',
  'excludeEnv',
  'reportOnFatalError',
  'reportOnSignal',
  'reportOnUncaughtException',
] as const;

for (const name of [...TEXTS, ...SWITCHES]) {
  const check: (value: unknown, name: string) => void = TEXTS.some((text) => text === name)
    ? checkString
    : checkBoolean;
  const set = (value: unknown) => {
    check(value, name);
    if (name === 'signal') signalNumber(value);
    Object.assign(settings(), { [name]: value });
    if (name === 'signal' || name === 'reportOnSignal') applySignalSettings();
    if (name === 'reportOnFatalError' || settings().reportOnFatalError) applyFatalSettings();
  };
  Object.defineProperty(report, name, { get: () => settings()[name], set, enumerable: true, configurable: true });
}
