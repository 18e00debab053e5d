// The object that scripts get as node:dns/promises.

import { ERR_MISSING_ARGS } from '../../core/errors/common';
import type { LookupAddress } from '../net/lookup';
import { checkService, type Done, type LookupOptions, lookUpHost, lookUpService, toHostQuery } from './lookup';
import { resolverMembers } from './resolver';

function promised<T>(ask: (done: Done<T>) => void): Promise<T> {
  return new Promise((resolve, reject) => ask((error, result) => (error ? reject(error) : resolve(result as T))));
}

function lookup(hostname: string, options?: LookupOptions | number): Promise<LookupAddress | LookupAddress[]> {
  const query = toHostQuery(hostname, options);
  return promised((done) => lookUpHost(hostname, query, (error, found) => done(error, query.all ? found : found?.[0])));
}

function lookupService(...args: [address: string, port: number]): Promise<object> {
  if (args.length !== 2) throw ERR_MISSING_ARGS('address', 'port');
  const port = checkService(...args);
  return promised((done) => lookUpService(args[0], port, done));
}

export const promises = {
  lookup,
  lookupService,
  ...resolverMembers(promised),
};
