import * as native from '../../native/url';
import { ERR_MISSING_ARGS } from '../errors/common';

export function domainToASCII(domain: string): string {
  if (arguments.length === 0) throw ERR_MISSING_ARGS('domain');
  return native.domainToHost(`${domain}`);
}

export function domainToUnicode(domain: string): string {
  if (arguments.length === 0) throw ERR_MISSING_ARGS('domain');
  return native.idnaToUnicode(domainToASCII(domain));
}
