import { defineError } from '../../core/errors/define';

export const ERR_HTTP_HEADERS_SENT = defineError(
  'ERR_HTTP_HEADERS_SENT',
  Error,
  (verb: string) => `Cannot ${verb} headers after they are sent to the client`,
);
export const ERR_INVALID_HTTP_TOKEN = defineError(
  'ERR_INVALID_HTTP_TOKEN',
  TypeError,
  (label: string, token: unknown) => `${label} must be a valid HTTP token ["${String(token)}"]`,
);
export const ERR_HTTP_INVALID_HEADER_VALUE = defineError(
  'ERR_HTTP_INVALID_HEADER_VALUE',
  TypeError,
  (value: unknown, name: string) => `Invalid value "${value}" for header "${name}"`,
);
export const ERR_INVALID_CHAR = defineError('ERR_INVALID_CHAR', TypeError, (where: string, field?: string) =>
  field === undefined ? `Invalid character in ${where}` : `Invalid character in ${where} ["${field}"]`,
);
export const ERR_HTTP_INVALID_STATUS_CODE = defineError(
  'ERR_HTTP_INVALID_STATUS_CODE',
  RangeError,
  (shown: string) => `Invalid status code: ${shown}`,
);
export const ERR_HTTP_SEND_TIMEOUT = defineError('ERR_HTTP_SEND_TIMEOUT', Error, 'The client has stopped reading');
export const ERR_HTTP_TRAILER_INVALID = defineError(
  'ERR_HTTP_TRAILER_INVALID',
  Error,
  'Trailers are invalid with this transfer encoding',
);
export const ERR_HTTP_BODY_NOT_ALLOWED = defineError(
  'ERR_HTTP_BODY_NOT_ALLOWED',
  Error,
  'Adding content for this request method or response status is not allowed.',
);
export const ERR_HTTP_CONTENT_LENGTH_MISMATCH = defineError(
  'ERR_HTTP_CONTENT_LENGTH_MISMATCH',
  Error,
  (written: number, declared: number) =>
    `Response body's content-length of ${written} byte(s) does not match the content-length of ${declared} byte(s) set in header`,
);
export const ERR_HTTP_SOCKET_ASSIGNED = defineError(
  'ERR_HTTP_SOCKET_ASSIGNED',
  Error,
  'ServerResponse has an already assigned socket',
);
export const ERR_HTTP_SOCKET_ENCODING = defineError(
  'ERR_HTTP_SOCKET_ENCODING',
  Error,
  'Changing the socket encoding is not allowed per RFC7230 Section 3.',
);
export const ERR_HTTP_REQUEST_TIMEOUT = defineError('ERR_HTTP_REQUEST_TIMEOUT', Error, 'Request timeout');
export const ERR_INVALID_PROTOCOL = defineError(
  'ERR_INVALID_PROTOCOL',
  TypeError,
  (given: string, expected: string) => `Protocol "${given}" not supported. Expected "${expected}"`,
);
export const ERR_UNESCAPED_CHARACTERS = defineError(
  'ERR_UNESCAPED_CHARACTERS',
  TypeError,
  (what: string) => `${what} contains unescaped characters`,
);

export { connectionReset } from '../../io/net/errors';
