import { scheduler, setImmediate, setInterval, setTimeout } from '../../../core/loop/timer-promises';

export default { setTimeout, setImmediate, setInterval, scheduler };
