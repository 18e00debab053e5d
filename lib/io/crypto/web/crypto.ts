import { exposeInterface } from '../../../core/classes/web-interface';
import { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_THIS, ERR_MISSING_ARGS } from '../../../core/errors/common';
import { DOMException, QuotaExceededError } from '../../../core/errors/dom-exception';
import { typedArrayName } from '../../../core/util/kind';
import { randomFillSync, randomUUID } from '../random';

const MAX_RANDOM_BYTES = 65536;

function checkThis(receiver: unknown): void {
  if (receiver !== crypto) throw ERR_INVALID_THIS('Crypto');
}

export class Crypto {
  constructor() {
    throw ERR_ILLEGAL_CONSTRUCTOR();
  }

  get subtle(): object {
    checkThis(this);
    return require(import('./subtle')).subtle;
  }

  getRandomValues<T>(array: T): T {
    checkThis(this);
    if (arguments.length === 0) throw ERR_MISSING_ARGS('typedArray');
    if (!/^(Big)?(Int|Uint)/.test(typedArrayName(array) ?? ''))
      throw new DOMException('The data argument must be an integer-type TypedArray', 'TypeMismatchError');
    if ((array as Uint8Array).byteLength > MAX_RANDOM_BYTES)
      throw new QuotaExceededError('The requested length exceeds 65,536 bytes');
    return randomFillSync(array);
  }

  randomUUID(): string {
    checkThis(this);
    return randomUUID();
  }
}
exposeInterface(Crypto, 'Crypto');

export const crypto: Crypto = Object.create(Crypto.prototype);
