import { defineLazy } from '../internal/lazy';
import { clearImmediate, setImmediate } from '../internal/loop/immediates';
import { clearInterval, clearTimeout, setInterval, setTimeout } from '../internal/loop/timers';

const timers = { setTimeout, clearTimeout, setImmediate, clearImmediate, setInterval, clearInterval };
defineLazy(timers, 'promises', () => require('./timers/promises').default);

export default timers;
