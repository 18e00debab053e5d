// The object that scripts get as node:timers. Mock timers replace its members.

import { defineLazy } from '../library/lazy';
import { clearImmediate, setImmediate } from './immediates';
import { clearInterval, clearTimeout, setInterval, setTimeout } from './timers';

export const timers = { setTimeout, clearTimeout, setImmediate, clearImmediate, setInterval, clearInterval };
defineLazy(timers, 'promises', () => require(import('./public-promises')).promises);
