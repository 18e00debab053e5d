// The object that scripts get as node:os.

import { constants } from './constants';
import { cpus, facts, getPriority, loadavg, networkInterfaces, setPriority, userInfo } from './host';

export const os = Object.defineProperties(
  { ...facts, cpus, getPriority, loadavg, networkInterfaces, setPriority, userInfo },
  {
    constants: { value: constants, enumerable: true },
    EOL: { value: '\n', enumerable: true, configurable: true },
    devNull: { value: '/dev/null', enumerable: true, configurable: true },
  },
);
