import { defineLazyExports } from '../../core/library/lazy';
import { isatty } from '../../io/tty/isatty';

// Most packages want only isatty().
const tty = { isatty };
defineLazyExports(tty, () => require(import('../../io/tty/streams')), ['ReadStream', 'WriteStream']);

export default tty;
