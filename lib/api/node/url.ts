import { defineLazyExports } from '../../core/library/lazy';
import { domainToASCII, domainToUnicode } from '../../core/url/domains';
import { fileURLToPath, fileURLToPathBuffer, pathToFileURL } from '../../core/url/file';
import { urlToHttpOptions } from '../../core/url/http-options';
import { format, parse, resolve, resolveObject, Url } from '../../core/url/legacy';
import { URLSearchParams } from '../../core/url/search-params';
import { URL } from '../../core/url/url';

const url = {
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
defineLazyExports(url, () => require(import('../../core/url/pattern/url-pattern')), ['URLPattern']);

export default url;
