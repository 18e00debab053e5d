// Shows createHook() the requests that lib/ makes of the thread pool and of name servers.

import type { AnyFunction } from '../errors/validate';
import { wrapBinding } from './bindings';
import { execution } from './execution';

/** Node's name for the requests of each binding, or of each of its functions. */
const REQUEST_TYPES: Record<string, string | Record<string, string>> = {
  'fs-pooled': 'FSREQCALLBACK',
  zlib: 'ZLIB',
  dns: {
    lookUpHost: 'GETADDRINFOREQWRAP',
    lookUpService: 'GETNAMEINFOREQWRAP',
    query: 'QUERYWRAP',
    reverse: 'QUERYWRAP',
  },
  'crypto-derive': {
    fillRandom: 'RANDOMBYTESREQUEST',
    isPrime: 'CHECKPRIMEREQUEST',
    pbkdf2: 'PBKDF2REQUEST',
    hkdf: 'DERIVEBITSREQUEST',
    scrypt: 'SCRYPTREQUEST',
    argon2: 'ARGON2REQUEST',
  },
  'crypto-keys': { generateKeyPair: 'KEYPAIRGENREQUEST' },
  'crypto-asymmetric': { sign: 'SIGNREQUEST', verify: 'SIGNREQUEST' },
};

function observed(call: AnyFunction, type: string): AnyFunction {
  return (...args) => {
    const { observer } = execution;
    const callback = args.at(-1);
    if (!observer || typeof callback !== 'function') return call(...args);
    const request = {};
    try {
      return call(...args.with(-1, observer.scheduled(type, request, callback as AnyFunction, true)));
    } catch (error) {
      observer.finished(request);
      throw error;
    }
  };
}

export function observeRequests(): true {
  for (const [binding, types] of Object.entries(REQUEST_TYPES)) {
    wrapBinding(binding, (call, name) => {
      const type = typeof types === 'string' ? types : types[name];
      return type ? observed(call, type) : call;
    });
  }
  return true;
}
