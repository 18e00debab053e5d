import { Readline } from '../../internal/readline/cursor-batch';
import type { InterfaceArguments } from '../../internal/readline/interface';
import { Interface } from '../../internal/readline/promise-interface';

function createInterface(...args: InterfaceArguments): Interface {
  return new Interface(...args);
}

export default { Interface, Readline, createInterface };
