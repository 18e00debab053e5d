import { defineLazy } from '../../core/library/lazy';
import { DescriptorKind, descriptorKind } from '../../native/stdio';

function isatty(fd: unknown): boolean {
  return typeof fd === 'number' && fd === (fd | 0) && descriptorKind(fd) === DescriptorKind.Terminal;
}

// Most packages want only isatty().
const tty = { isatty };
for (const name of ['ReadStream', 'WriteStream']) defineLazy(tty, name, () => require('../../io/tty/streams')[name]);

export default tty;
