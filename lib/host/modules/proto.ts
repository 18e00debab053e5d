// --disable-proto.

import { optionValue } from '../../core/library/options';
import { ERR_PROTO_ACCESS } from './errors';

/** `objectPrototype` gives the Object.prototype of a new context. */
export function restrictProto(objectPrototype: () => object): void {
  const mode = optionValue('--disable-proto');
  const refuse = () => {
    throw ERR_PROTO_ACCESS();
  };
  if (mode === 'delete') Reflect.deleteProperty(objectPrototype(), '__proto__');
  if (mode === 'throw') Object.defineProperty(objectPrototype(), '__proto__', { get: refuse, set: refuse });
}
