// The object that scripts get as node:timers/promises. Mock timers replace its members.

import { scheduler, setImmediate, setInterval, setTimeout } from './timer-promises';

export const promises = { setTimeout, setImmediate, setInterval, scheduler };
