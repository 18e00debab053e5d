import { ERR_NOT_IMPLEMENTED } from '../errors/common';

export function checkBlockList(_value: unknown, _name: string): void {
  throw ERR_NOT_IMPLEMENTED('net.BlockList');
}
