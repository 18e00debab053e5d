// The object that scripts get as node:readline. Terminals and file handles call through it.

import { Interface } from './callback-interface';
import { clearLine, clearScreenDown, cursorTo, moveCursor } from './cursor';
import type { InterfaceArguments } from './interface';
import { emitKeypressEvents } from './keypress';
import { promises } from './promises';

function createInterface(...args: InterfaceArguments) {
  return new Interface(...args);
}

export const readline = {
  Interface,
  clearLine,
  clearScreenDown,
  createInterface,
  cursorTo,
  emitKeypressEvents,
  moveCursor,
  promises,
};
