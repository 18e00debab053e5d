import { Interface } from '../internal/readline/callback-interface';
import { clearLine, clearScreenDown, cursorTo, moveCursor } from '../internal/readline/cursor';
import type { InterfaceArguments } from '../internal/readline/interface';
import { emitKeypressEvents } from '../internal/readline/keypress';
import promises from './readline/promises';

function createInterface(...args: InterfaceArguments) {
  return new Interface(...args);
}

export default {
  Interface,
  clearLine,
  clearScreenDown,
  createInterface,
  cursorTo,
  emitKeypressEvents,
  moveCursor,
  promises,
};
