import { Readline } from '../../../tools/readline/cursor-batch';
import type { InterfaceArguments } from '../../../tools/readline/interface';
import { Interface } from '../../../tools/readline/promise-interface';

function createInterface(...args: InterfaceArguments): Interface {
  return new Interface(...args);
}

export default { Interface, Readline, createInterface };
