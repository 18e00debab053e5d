// The object that scripts get as node:readline/promises.

import { Readline } from './cursor-batch';
import type { InterfaceArguments } from './interface';
import { Interface } from './promise-interface';

function createInterface(...args: InterfaceArguments): Interface {
  return new Interface(...args);
}

export const promises = { Interface, Readline, createInterface };
