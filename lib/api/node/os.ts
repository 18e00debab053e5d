import { constants } from '../../io/os/constants';
import { cpus, facts, getPriority, loadavg, networkInterfaces, setPriority, userInfo } from '../../io/os/host';

export default Object.defineProperties(
  { ...facts, cpus, getPriority, loadavg, networkInterfaces, setPriority, userInfo },
  {
    constants: { value: constants, enumerable: true },
    EOL: { value: '\n', enumerable: true, configurable: true },
    devNull: { value: '/dev/null', enumerable: true, configurable: true },
  },
);
