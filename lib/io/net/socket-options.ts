// What `new net.Socket()` takes.

import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkInt32, checkNumber } from '../../core/errors/validate';
import type { BoundSocket } from './bound-socket';
import type { AddressFilter } from './dialer';
import type { OnReadOptions } from './onread';
import type { StreamHandle } from './stream-handle';

export interface SocketOptions {
  allowHalfOpen?: boolean;
  readable?: boolean;
  writable?: boolean;
  highWaterMark?: number;
  onread?: OnReadOptions;
  handle?: StreamHandle | BoundSocket;
  fd?: number;
  /** Reads nothing until the stream is asked for data. */
  manualStart?: boolean;
  /** The same, and the stream starts out paused. */
  pauseOnCreate?: boolean;
  noDelay?: boolean;
  keepAlive?: boolean;
  keepAliveInitialDelay?: number;
  typeOfService?: number;
  blockList?: AddressFilter;
  signal?: AbortSignal;
  objectMode?: boolean;
  readableObjectMode?: boolean;
  writableObjectMode?: boolean;
}

export function checkOptions(options: SocketOptions): void {
  if (options.objectMode || options.readableObjectMode || options.writableObjectMode) {
    const name = (['objectMode', 'readableObjectMode', 'writableObjectMode'] as const).find((key) => options[key]);
    throw ERR_INVALID_ARG_VALUE(`options.${name}`, name && options[name], 'is not supported');
  }
  if (options.keepAliveInitialDelay !== undefined)
    checkNumber(options.keepAliveInitialDelay, 'options.keepAliveInitialDelay');
  if (options.typeOfService !== undefined) checkInt32(options.typeOfService, 'options.typeOfService', 0, 255);
  if (options.blockList) require(import('./block-list')).checkBlockList(options.blockList, 'options.blockList');
}
