// The object that scripts get as node:dns. Sockets find hosts through it, because programs replace `lookup`.

import { ERR_MISSING_ARGS } from '../../core/errors/common';
import { checkFunction } from '../../core/errors/validate';
import { AI_ADDRCONFIG, AI_ALL, AI_V4MAPPED } from '../../native/dns';
import { checkService, type Done, type LookupOptions, lookUpHost, lookUpService, toHostQuery } from './lookup';
import { promises } from './promises';
import { resolverMembers } from './resolver';

function lookup(hostname: string, options: unknown, callback?: unknown): object {
  const done = typeof options === 'function' ? options : callback;
  checkFunction(done, 'callback');
  const query = toHostQuery(hostname, done === options ? undefined : (options as LookupOptions));
  lookUpHost(hostname, query, (error, found) => {
    if (!found) done(error);
    else if (query.all) done(null, found);
    else done(null, found[0].address, found[0].family);
  });
  return {};
}

function lookupService(...args: [address: string, port: number, callback: unknown]): void {
  if (args.length !== 3) throw ERR_MISSING_ARGS('address', 'port', 'callback');
  const [address, port, callback] = args;
  const portNumber = checkService(address, port);
  checkFunction(callback, 'callback');
  lookUpService(address, portNumber, (error, found) =>
    found ? callback(null, found.hostname, found.service) : callback(error),
  );
}

const kPromisified = Symbol.for('nodejs.util.promisify.custom');
Object.defineProperty(lookup, kPromisified, { value: promises.lookup });
Object.defineProperty(lookupService, kPromisified, { value: promises.lookupService });

const common = resolverMembers((ask, rest) => {
  const callback = rest.length > 1 && rest[1] !== undefined ? rest[1] : rest[0];
  checkFunction(callback, 'callback');
  ask(callback as Done<unknown>);
});

export const dns = {
  lookup,
  lookupService,
  ADDRCONFIG: AI_ADDRCONFIG,
  ALL: AI_ALL,
  V4MAPPED: AI_V4MAPPED,
  ...common,
  promises,
};
