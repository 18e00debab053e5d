import { Interface } from '../../tools/readline/callback-interface';
import { clearLine, clearScreenDown, cursorTo, moveCursor } from '../../tools/readline/cursor';
import type { InterfaceArguments } from '../../tools/readline/interface';
import { emitKeypressEvents } from '../../tools/readline/keypress';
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
