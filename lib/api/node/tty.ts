import { defineLazyClasses } from '../../core/library/lazy';
import { isatty } from '../../io/tty/isatty';

// Most packages want only isatty().
const tty = { isatty };
defineLazyClasses(tty, () => require(import('../../io/tty/streams')), ['ReadStream', 'WriteStream']);

export default tty;
