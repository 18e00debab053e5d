// Keeps a REPL's history in a file, in Node's form: the newest entry first, and the lines of one entry in
// reverse order, parted by carriage returns.

import { fs } from '../../io/fs/public';
import type { REPLServer } from './server';

const PRIVATE = 0o600;

const encode = (entry: string) => entry.split('\n').reverse().join('\r');
const decode = (line: string) => line.split('\r').reverse().join('\n');

function readEntries(file: string): string[] {
  const text = fs.readFileSync(file, { encoding: 'utf8', flag: 'r' }) as string;
  return text
    .replace(/^\uFEFF/, '')
    .split(/\r?\n/)
    .filter(Boolean)
    .map(decode);
}

/** People type passwords and tokens into a REPL. */
function createPrivately(file: string): void {
  fs.appendFileSync(file, '', { mode: PRIVATE });
  if ((fs.statSync(file) as import('node:fs').Stats).isFile()) fs.chmodSync(file, PRIVATE);
}

export function keepHistoryIn(server: REPLServer, file: string): void {
  const own = new Set<string>();

  function save(): void {
    for (const entry of server.history) own.add(entry);
    // Another REPL may have written since. The file is rewritten in place, as it may be a link or a device.
    const others = readEntries(file).filter((entry) => !own.has(entry));
    const entries = server.history.toSpliced(1, 0, ...others).slice(0, server.historySize);
    fs.writeFileSync(file, entries.map(encode).join('\n'), { mode: PRIVATE });
  }

  function attempt(use: () => void): void {
    try {
      createPrivately(file);
      use();
    } catch (error) {
      server.off('history', onHistory);
      server.print(`\nHistory will not be kept: ${(error as Error).message}\n`);
    }
  }

  const onHistory = () => attempt(save);
  server.on('history', onHistory);
  attempt(() => {
    server.history = readEntries(file).slice(0, server.historySize);
    for (const entry of server.history) own.add(entry);
  });
}
