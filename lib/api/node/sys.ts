import { onStart } from '../../core/library/startup';
import util from './util';

onStart(() => process.emitWarning('sys is deprecated. Use `node:util` instead.', 'DeprecationWarning', 'DEP0025'));

export default util;
