// The lines entered so far, newest first. They live in public fields of the interface.

import type { BaseInterface } from './interface';

/** Returns the line to report, which a 'history' listener cannot change. */
export function remember(owner: BaseInterface, line: string): string {
  const { history } = owner;
  if (line.trim() === '' || owner.historySize === 0) return line;
  if (history[0] !== line) {
    const duplicate = owner.removeHistoryDuplicates ? history.indexOf(line) : -1;
    if (duplicate >= 0) history.splice(duplicate, 1);
    history.unshift(line);
    if (history.length > owner.historySize) history.pop();
  }
  owner.historyIndex = -1;
  owner.emit('history', history);
  return line;
}

/** Steps to the next older (1) or newer (-1) entry that starts with `prefix`. Past either end, it gives the prefix. */
export function recall(owner: BaseInterface, step: 1 | -1, prefix: string): string | undefined {
  const { history } = owner;
  const isOutside = (index: number) => index < 0 || index >= history.length;
  let index = owner.historyIndex + step;
  if (history.length === 0 || index < -1 || index > history.length) return undefined;
  while (!isOutside(index) && (history[index] === owner.line || !history[index].startsWith(prefix))) index += step;
  owner.historyIndex = index;
  return isOutside(index) ? prefix : history[index];
}
