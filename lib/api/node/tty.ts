import { defineLazyExports } from '../../core/library/lazy';
import { DescriptorKind, descriptorKind } from '../../native/stdio';

function isatty(fd: unknown): boolean {
  return typeof fd === 'number' && fd === (fd | 0) && descriptorKind(fd) === DescriptorKind.Terminal;
}

// Most packages want only isatty().
const tty = { isatty };
defineLazyExports(tty, () => require(import('../../io/tty/streams')), ['ReadStream', 'WriteStream']);

export default tty;
