import { defineLazy } from '../../core/library/lazy';
import { clearImmediate, setImmediate } from '../../core/loop/immediates';
import { clearInterval, clearTimeout, setInterval, setTimeout } from '../../core/loop/timers';

const timers = { setTimeout, clearTimeout, setImmediate, clearImmediate, setInterval, clearInterval };
defineLazy(timers, 'promises', () => require(import('./timers/promises')).default);

export default timers;
