// The causes of a failed fetch. They have undici's names and codes, which programs and retry libraries test.

import type { Transport } from '../../http/wire';

function errorClass(name: string, code: string | undefined, defaultMessage = '') {
  // The undici package's own classes look for these marks in `instanceof`.
  const marks = code === undefined ? [] : ['UND_ERR', code].map((each) => Symbol.for(`undici.error.${each}`));
  const { [name]: Class } = {
    [name]: class extends Error {
      override name = name;
      code = code;

      constructor(message = defaultMessage) {
        super(message);
      }
    },
  };
  for (const mark of marks) Object.defineProperty(Class.prototype, mark, { value: true });
  return Class;
}

export const ConnectTimeoutError = errorClass('ConnectTimeoutError', 'UND_ERR_CONNECT_TIMEOUT');
export const HeadersTimeoutError = errorClass(
  'HeadersTimeoutError',
  'UND_ERR_HEADERS_TIMEOUT',
  'Headers Timeout Error',
);
export const BodyTimeoutError = errorClass('BodyTimeoutError', 'UND_ERR_BODY_TIMEOUT', 'Body Timeout Error');
export const InvalidArgumentError = errorClass('InvalidArgumentError', 'UND_ERR_INVALID_ARG');
export const NotSupportedError = errorClass('NotSupportedError', 'UND_ERR_NOT_SUPPORTED');
export const RequestLengthError = errorClass(
  'RequestContentLengthMismatchError',
  'UND_ERR_REQ_CONTENT_LENGTH_MISMATCH',
  'Request body length does not match content-length header',
);
export const ResponseLengthError = errorClass(
  'ResponseContentLengthMismatchError',
  'UND_ERR_RES_CONTENT_LENGTH_MISMATCH',
  'Response body length does not match content-length header',
);
const HeadersOverflowError = errorClass('HeadersOverflowError', 'UND_ERR_HEADERS_OVERFLOW', 'Headers Overflow Error');
const HTTPParserError = errorClass('HTTPParserError', undefined);
const SocketError = errorClass('SocketError', 'UND_ERR_SOCKET');

export function parserError(code: string, reason: string): Error {
  if (code === 'HPE_HEADER_OVERFLOW') return new HeadersOverflowError();
  return Object.assign(new HTTPParserError(`Response does not match the HTTP/1.1 protocol (${reason})`), { code });
}

export function socketError(message: string, socket: Transport): Error {
  const { localAddress, localPort, remoteAddress, remotePort, remoteFamily, timeout, bytesWritten, bytesRead } = socket;
  return Object.assign(new SocketError(message), {
    socket: { localAddress, localPort, remoteAddress, remotePort, remoteFamily, timeout, bytesWritten, bytesRead },
  });
}
