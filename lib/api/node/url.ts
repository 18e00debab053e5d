import { ERR_MISSING_ARGS } from '../../core/errors/common';
import { fileURLToPath, fileURLToPathBuffer, pathToFileURL } from '../../core/url/file';
import { urlToHttpOptions } from '../../core/url/http-options';
import { format, parse, resolve, resolveObject, Url } from '../../core/url/legacy';
import * as native from '../../native/url';
import { URL, URLSearchParams } from '../web/url';

function domainToASCII(domain: string): string {
  if (arguments.length === 0) throw ERR_MISSING_ARGS('domain');
  return native.domainToHost(`${domain}`);
}

function domainToUnicode(domain: string): string {
  if (arguments.length === 0) throw ERR_MISSING_ARGS('domain');
  return native.idnaToUnicode(domainToASCII(domain));
}

export default {
  Url,
  parse,
  resolve,
  resolveObject,
  format,
  URL,
  URLSearchParams,
  domainToASCII,
  domainToUnicode,
  pathToFileURL,
  fileURLToPath,
  fileURLToPathBuffer,
  urlToHttpOptions,
};
