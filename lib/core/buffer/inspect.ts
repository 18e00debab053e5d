import * as native from '../../native/buffer';
import { lazy } from '../library/lazy';
import { Encoding } from './encoding';

const util = lazy(() => require(import('../util/inspect')));
const introspect = lazy(() => require(import('../../native/introspect')));

/** `buffer.INSPECT_MAX_BYTES`. */
export const inspectLimit = { bytes: 50 };

function describeProperties(bytes: Uint8Array, options: { showHidden?: boolean }): string {
  const properties = Object.create(null);
  for (const key of introspect().namedKeys(bytes, !!options.showHidden)) properties[key] = Reflect.get(bytes, key);
  if (Reflect.ownKeys(properties).length === 0) return '';
  const shown = util().inspect(properties, { ...options, breakLength: Infinity, compact: true });
  return shown.slice(shown.indexOf('{') + 2, -2);
}

export function inspect(this: Uint8Array, _depth: number, options?: object): string {
  const count = Math.min(this.length, Math.floor(inspectLimit.bytes));
  const hidden = this.length - count;
  let hex = native.decode(this, 0, count, Encoding.Hex).replace(/..(?!$)/g, '$& ');
  if (hidden > 0) hex += ` ... ${hidden} more byte${hidden > 1 ? 's' : ''}`;
  const parts = [hex, options && describeProperties(this, options)];
  return `<${this.constructor.name} ${parts.filter(Boolean).join(', ')}>`;
}
