// The escape sequences that move a terminal's cursor and clear its screen.

import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkFunction } from '../../core/errors/validate';
import { nextTick } from '../../core/loop/ticks';
import { ERR_INVALID_CURSOR_POS } from './errors';

type Callback = (error?: Error | null) => void;
export interface Output {
  write(text: string, callback?: Callback): boolean;
}
type MaybeOutput = Output | null | undefined;

export const CLEAR_SCREEN_DOWN = '\x1b[0J';

export function codeToClearLine(direction: number): string {
  if (direction < 0) return '\x1b[1K';
  return direction > 0 ? '\x1b[0K' : '\x1b[2K';
}

export function codeToPlace(x: number, y: unknown): string {
  return typeof y === 'number' ? `\x1b[${y + 1};${x + 1}H` : `\x1b[${x + 1}G`;
}

export function codeToMove(dx: number, dy: number): string {
  const across = dx ? `\x1b[${Math.abs(dx)}${dx < 0 ? 'D' : 'C'}` : '';
  return dy ? `${across}\x1b[${Math.abs(dy)}${dy < 0 ? 'A' : 'B'}` : across;
}

function send(output: MaybeOutput, code: string, callback: Callback | undefined): boolean {
  if (callback !== undefined) checkFunction(callback, 'callback');
  if (output != null && code !== '') return output.write(code, callback);
  if (callback) nextTick(callback, null);
  return true;
}

export function cursorTo(output: MaybeOutput, x: number, y?: number | Callback, callback?: Callback): boolean {
  if (typeof y === 'function') return cursorTo(output, x, undefined, y);
  if (Number.isNaN(x)) throw ERR_INVALID_ARG_VALUE('x', x);
  if (Number.isNaN(y)) throw ERR_INVALID_ARG_VALUE('y', y);
  if (output != null && typeof x !== 'number' && typeof y === 'number') throw ERR_INVALID_CURSOR_POS();
  return send(output, typeof x === 'number' ? codeToPlace(x, y) : '', callback);
}

export function moveCursor(output: MaybeOutput, dx: number, dy: number, callback?: Callback): boolean {
  return send(output, codeToMove(dx, dy), callback);
}

export function clearLine(output: MaybeOutput, direction: number, callback?: Callback): boolean {
  return send(output, codeToClearLine(direction), callback);
}

export function clearScreenDown(output: MaybeOutput, callback?: Callback): boolean {
  return send(output, CLEAR_SCREEN_DOWN, callback);
}
