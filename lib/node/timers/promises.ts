import { scheduler, setImmediate, setInterval, setTimeout } from '../../internal/loop/timer-promises';

export default { setTimeout, setImmediate, setInterval, scheduler };
