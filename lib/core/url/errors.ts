import { defineError } from '../errors/define';

const invalidUrl = defineError('ERR_INVALID_URL', TypeError, 'Invalid URL');
export function ERR_INVALID_URL(input: string, base?: string): Error {
  return Object.assign(invalidUrl(), base === undefined ? { input } : { input, base });
}

const invalidFilePath = defineError('ERR_INVALID_FILE_URL_PATH', TypeError, (rule: string) => `File URL path ${rule}`);
export function ERR_INVALID_FILE_URL_PATH(rule: string, input: unknown): Error {
  return Object.assign(invalidFilePath(rule), { input });
}

export const ERR_INVALID_FILE_URL_HOST = defineError(
  'ERR_INVALID_FILE_URL_HOST',
  TypeError,
  'File URL host must be "localhost" or empty on linux',
);
export const ERR_INVALID_URL_SCHEME = defineError(
  'ERR_INVALID_URL_SCHEME',
  TypeError,
  (scheme: string) => `The URL must be of scheme ${scheme}`,
);
export const ERR_INVALID_URI = defineError('ERR_INVALID_URI', URIError, 'URI malformed');
export const ERR_ARG_NOT_ITERABLE = defineError(
  'ERR_ARG_NOT_ITERABLE',
  TypeError,
  (name: string) => `${name} must be iterable`,
);
export const ERR_INVALID_TUPLE = defineError(
  'ERR_INVALID_TUPLE',
  TypeError,
  'Each query pair must be an iterable [name, value] tuple',
);
