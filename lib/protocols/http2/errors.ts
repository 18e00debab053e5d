import { defineError } from '../../core/errors/define';
import { describeError } from '../../native/http2';

export const ERR_HTTP2_ALTSVC_INVALID_ORIGIN = defineError(
  'ERR_HTTP2_ALTSVC_INVALID_ORIGIN',
  TypeError,
  'HTTP/2 ALTSVC frames require a valid origin',
);
export const ERR_HTTP2_ALTSVC_LENGTH = defineError(
  'ERR_HTTP2_ALTSVC_LENGTH',
  TypeError,
  'HTTP/2 ALTSVC frames are limited to 16382 bytes',
);
export const ERR_HTTP2_CONNECT_AUTHORITY = defineError(
  'ERR_HTTP2_CONNECT_AUTHORITY',
  Error,
  ':authority header is required for CONNECT requests',
);
export const ERR_HTTP2_CONNECT_PATH = defineError(
  'ERR_HTTP2_CONNECT_PATH',
  Error,
  'The :path header is forbidden for CONNECT requests',
);
export const ERR_HTTP2_CONNECT_SCHEME = defineError(
  'ERR_HTTP2_CONNECT_SCHEME',
  Error,
  'The :scheme header is forbidden for CONNECT requests',
);
export const ERR_HTTP2_GOAWAY_SESSION = defineError(
  'ERR_HTTP2_GOAWAY_SESSION',
  Error,
  'New streams cannot be created after receiving a GOAWAY',
);
export const ERR_HTTP2_HEADERS_AFTER_RESPOND = defineError(
  'ERR_HTTP2_HEADERS_AFTER_RESPOND',
  Error,
  'Cannot specify additional headers after response initiated',
);
export const ERR_HTTP2_HEADERS_SENT = defineError(
  'ERR_HTTP2_HEADERS_SENT',
  Error,
  'Response has already been initiated.',
);
export const ERR_HTTP2_HEADER_SINGLE_VALUE = defineError(
  'ERR_HTTP2_HEADER_SINGLE_VALUE',
  TypeError,
  (name: unknown) => `Header field "${name}" must only have a single value`,
);
export const ERR_HTTP2_INFO_STATUS_NOT_ALLOWED = defineError(
  'ERR_HTTP2_INFO_STATUS_NOT_ALLOWED',
  RangeError,
  'Informational status codes cannot be used',
);
export const ERR_HTTP2_INVALID_CONNECTION_HEADERS = defineError(
  'ERR_HTTP2_INVALID_CONNECTION_HEADERS',
  TypeError,
  (name: unknown) => `HTTP/1 Connection specific headers are forbidden: "${name}"`,
);
export const ERR_HTTP2_INVALID_HEADER_VALUE = defineError(
  'ERR_HTTP2_INVALID_HEADER_VALUE',
  TypeError,
  (value: unknown, name: unknown) => `Invalid value "${value}" for header "${name}"`,
);
export const ERR_HTTP2_INVALID_INFO_STATUS = defineError(
  'ERR_HTTP2_INVALID_INFO_STATUS',
  RangeError,
  (status: unknown) => `Invalid informational status code: ${status}`,
);
export const ERR_HTTP2_INVALID_ORIGIN = defineError(
  'ERR_HTTP2_INVALID_ORIGIN',
  TypeError,
  'HTTP/2 ORIGIN frames require a valid origin',
);
export const ERR_HTTP2_INVALID_PACKED_SETTINGS_LENGTH = defineError(
  'ERR_HTTP2_INVALID_PACKED_SETTINGS_LENGTH',
  RangeError,
  'Packed settings length must be a multiple of six',
);
export const ERR_HTTP2_INVALID_PSEUDOHEADER = defineError(
  'ERR_HTTP2_INVALID_PSEUDOHEADER',
  TypeError,
  (name: unknown) => `"${name}" is an invalid pseudoheader or is used incorrectly`,
);
export const ERR_HTTP2_INVALID_SESSION = defineError(
  'ERR_HTTP2_INVALID_SESSION',
  Error,
  'The session has been destroyed',
);
export const ERR_HTTP2_INVALID_STREAM = defineError('ERR_HTTP2_INVALID_STREAM', Error, 'The stream has been destroyed');
export const ERR_HTTP2_MAX_PENDING_SETTINGS_ACK = defineError(
  'ERR_HTTP2_MAX_PENDING_SETTINGS_ACK',
  Error,
  'Maximum number of pending settings acknowledgements',
);
export const ERR_HTTP2_NESTED_PUSH = defineError(
  'ERR_HTTP2_NESTED_PUSH',
  Error,
  'A push stream cannot initiate another push stream.',
);
export const ERR_HTTP2_NO_SOCKET_MANIPULATION = defineError(
  'ERR_HTTP2_NO_SOCKET_MANIPULATION',
  Error,
  'HTTP/2 sockets should not be directly manipulated (e.g. read and written)',
);
export const ERR_HTTP2_ORIGIN_LENGTH = defineError(
  'ERR_HTTP2_ORIGIN_LENGTH',
  TypeError,
  'HTTP/2 ORIGIN frames are limited to 16382 bytes',
);
export const ERR_HTTP2_OUT_OF_STREAMS = defineError(
  'ERR_HTTP2_OUT_OF_STREAMS',
  Error,
  'No stream ID is available because maximum stream ID has been reached',
);
export const ERR_HTTP2_PAYLOAD_FORBIDDEN = defineError(
  'ERR_HTTP2_PAYLOAD_FORBIDDEN',
  Error,
  (status: unknown) => `Responses with ${status} status must not have a payload`,
);
export const ERR_HTTP2_PING_CANCEL = defineError('ERR_HTTP2_PING_CANCEL', Error, 'HTTP2 ping cancelled');
export const ERR_HTTP2_PING_LENGTH = defineError(
  'ERR_HTTP2_PING_LENGTH',
  RangeError,
  'HTTP2 ping payload must be 8 bytes',
);
export const ERR_HTTP2_PSEUDOHEADER_NOT_ALLOWED = defineError(
  'ERR_HTTP2_PSEUDOHEADER_NOT_ALLOWED',
  TypeError,
  'Cannot set HTTP/2 pseudo-headers',
);
export const ERR_HTTP2_PUSH_DISABLED = defineError(
  'ERR_HTTP2_PUSH_DISABLED',
  Error,
  'HTTP/2 client has disabled push streams',
);
export const ERR_HTTP2_SEND_FILE = defineError('ERR_HTTP2_SEND_FILE', Error, 'Directories cannot be sent');
export const ERR_HTTP2_SEND_FILE_NOSEEK = defineError(
  'ERR_HTTP2_SEND_FILE_NOSEEK',
  Error,
  'Offset or length can only be specified for regular files',
);
export const ERR_HTTP2_SESSION_ERROR = defineError(
  'ERR_HTTP2_SESSION_ERROR',
  Error,
  (code: unknown) => `Session closed with error code ${code}`,
);
export const ERR_HTTP2_SOCKET_BOUND = defineError(
  'ERR_HTTP2_SOCKET_BOUND',
  Error,
  'The socket is already bound to an Http2Session',
);
export const ERR_HTTP2_SOCKET_UNBOUND = defineError(
  'ERR_HTTP2_SOCKET_UNBOUND',
  Error,
  'The socket has been disconnected from the Http2Session',
);
export const ERR_HTTP2_STATUS_101 = defineError(
  'ERR_HTTP2_STATUS_101',
  Error,
  'HTTP status code 101 (Switching Protocols) is forbidden in HTTP/2',
);
export const ERR_HTTP2_STATUS_INVALID = defineError(
  'ERR_HTTP2_STATUS_INVALID',
  RangeError,
  (status: unknown) => `Invalid status code: ${status}`,
);
export const ERR_HTTP2_STREAM_ERROR = defineError(
  'ERR_HTTP2_STREAM_ERROR',
  Error,
  (code: unknown) => `Stream closed with error code ${code}`,
);
export const ERR_HTTP2_TOO_MANY_CUSTOM_SETTINGS = defineError(
  'ERR_HTTP2_TOO_MANY_CUSTOM_SETTINGS',
  Error,
  'Number of custom settings exceeds MAX_ADDITIONAL_SETTINGS',
);
export const ERR_HTTP2_TOO_MANY_INVALID_FRAMES = defineError(
  'ERR_HTTP2_TOO_MANY_INVALID_FRAMES',
  Error,
  'Too many invalid HTTP/2 frames',
);
export const ERR_HTTP2_TRAILERS_ALREADY_SENT = defineError(
  'ERR_HTTP2_TRAILERS_ALREADY_SENT',
  Error,
  'Trailing headers have already been sent',
);
export const ERR_HTTP2_TRAILERS_NOT_READY = defineError(
  'ERR_HTTP2_TRAILERS_NOT_READY',
  Error,
  'Trailing headers cannot be sent until after the wantTrailers event is emitted',
);
export const ERR_HTTP2_UNSUPPORTED_PROTOCOL = defineError(
  'ERR_HTTP2_UNSUPPORTED_PROTOCOL',
  Error,
  (protocol: unknown) => `protocol "${protocol}" is unsupported.`,
);

const describeSetting = (name: string, value: unknown) => `Invalid value for setting "${name}": ${String(value)}`;
export const settingOutOfRange = defineError('ERR_HTTP2_INVALID_SETTING_VALUE', RangeError, describeSetting);
export const settingOfWrongType = defineError('ERR_HTTP2_INVALID_SETTING_VALUE', TypeError, describeSetting);

const ERR_HTTP2_STREAM_CANCEL = defineError(
  'ERR_HTTP2_STREAM_CANCEL',
  Error,
  (why: string) => `The pending stream has been canceled${why}`,
);

export function streamCancelled(cause: Error | undefined): Error {
  return cause
    ? Object.assign(ERR_HTTP2_STREAM_CANCEL(` (caused by: ${cause.message})`), { cause })
    : ERR_HTTP2_STREAM_CANCEL('');
}

const ERR_HTTP2_ERROR = defineError('ERR_HTTP2_ERROR', Error, describeError);
const STREAM_IDS_USED_UP = -509;
export const PROTOCOL_VIOLATION = -505;

/** The error for one of nghttp2's codes. */
export function libraryError(errno: number): Error {
  return errno === STREAM_IDS_USED_UP ? ERR_HTTP2_OUT_OF_STREAMS() : Object.assign(ERR_HTTP2_ERROR(errno), { errno });
}
