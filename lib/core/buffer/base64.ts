import * as native from '../../native/buffer';
import { ERR_MISSING_ARGS } from '../errors/common';

function invalidCharacter(message = 'Invalid character'): Error {
  const { DOMException } = require(import('../errors/dom-exception'));
  return new DOMException(message, 'InvalidCharacterError');
}

export function atob(input: string): string {
  if (arguments.length === 0) throw ERR_MISSING_ARGS('input');
  const result = native.atob(`${input}`);
  if (typeof result === 'string') return result;
  throw invalidCharacter(
    result === native.BAD_BASE64_LENGTH ? 'The string to be decoded is not correctly encoded.' : undefined,
  );
}

export function btoa(input: string): string {
  if (arguments.length === 0) throw ERR_MISSING_ARGS('input');
  const result = native.btoa(`${input}`);
  if (result === undefined) throw invalidCharacter();
  return result;
}
