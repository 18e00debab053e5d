import { DescriptorKind, descriptorKind } from '../../native/stdio';

export function isatty(fd: unknown): boolean {
  return typeof fd === 'number' && fd === (fd | 0) && descriptorKind(fd) === DescriptorKind.Terminal;
}
