// Shows createHook() the requests that lib/ makes of the thread pool and of name servers.

import type { AnyFunction } from '../errors/validate';
import { execution } from '../loop/execution';
import { wrapBinding } from './bindings';

/** Node's name for the requests of each of a binding's functions. */
function observe<Binding extends object>(binding: Binding, types: { [Name in keyof Binding]?: string }): void {
  wrapBinding(binding, (call, name) => {
    const type = types[name as keyof Binding];
    return type ? observed(call, type) : call;
  });
}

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
  wrapBinding(require(import('../../native/fs-pooled')), (call) => observed(call, 'FSREQCALLBACK'));
  wrapBinding(require(import('../../native/zlib')), (call) => observed(call, 'ZLIB'));
  observe(require(import('../../native/dns')), {
    query: 'QUERYWRAP',
    reverse: 'QUERYWRAP',
  });
  observe(require(import('../../native/crypto-derive')), {
    fillRandom: 'RANDOMBYTESREQUEST',
    generatePrime: 'RANDOMPRIMEREQUEST',
    isPrime: 'CHECKPRIMEREQUEST',
    pbkdf2: 'PBKDF2REQUEST',
    hkdf: 'DERIVEBITSREQUEST',
    scrypt: 'SCRYPTREQUEST',
    argon2: 'ARGON2REQUEST',
  });
  observe(require(import('../../native/crypto-keys')), { generateKeyPair: 'KEYPAIRGENREQUEST' });
  observe(require(import('../../native/crypto-asymmetric')), { sign: 'SIGNREQUEST', verify: 'SIGNREQUEST' });
  return true;
}
