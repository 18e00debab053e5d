import { clone } from '../../native/clone';
import { ERR_MISSING_ARGS } from '../errors/common';
import { isObject, toTransfers } from './clone';
import { ERR_BAD_TRANSFER_LIST } from './errors';

const refuse = (problem: string) => ERR_BAD_TRANSFER_LIST(`Failed to execute 'structuredClone': ${problem}`);

function transferListOf(options: unknown): unknown[] {
  if (options === undefined || options === null) return [];
  if (!isObject(options)) throw refuse('Options cannot be converted to a dictionary');
  const { transfer = [] } = options as { transfer?: Iterable<unknown> };
  if (!isObject(transfer) || typeof transfer[Symbol.iterator] !== 'function')
    throw refuse('transfer in Options can not be converted to sequence.');
  const list = [...transfer];
  const bad = list.findIndex((item) => !isObject(item));
  if (bad >= 0) throw refuse(`transfer in Options[${bad}] is not an object.`);
  return list;
}

export function structuredClone(value: unknown, options: unknown = undefined): unknown {
  if (arguments.length === 0) throw ERR_MISSING_ARGS('value');
  const transfers = toTransfers(transferListOf(options));
  return transfers || isObject(value) || typeof value === 'symbol' ? clone(value, transfers) : value;
}
