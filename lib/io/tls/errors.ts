import { defineError } from '../../core/errors/define';

export const ERR_TLS_ALPN_CALLBACK_INVALID_RESULT = defineError(
  'ERR_TLS_ALPN_CALLBACK_INVALID_RESULT',
  TypeError,
  (chosen: unknown, offered: string[]) =>
    `ALPN callback returned a value (${String(chosen)}) that did not match any of the client's offered protocols (${offered.join(', ')})`,
);
export const ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS = defineError(
  'ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS',
  TypeError,
  'The ALPNCallback and ALPNProtocols TLS options are mutually exclusive',
);
export const ERR_TLS_CERT_ALTNAME_FORMAT = defineError(
  'ERR_TLS_CERT_ALTNAME_FORMAT',
  SyntaxError,
  'Invalid subject alternative name string',
);
export const ERR_TLS_CERT_ALTNAME_INVALID = defineError(
  'ERR_TLS_CERT_ALTNAME_INVALID',
  Error,
  (reason: string) => `Hostname/IP does not match certificate's altnames: ${reason}`,
);
export const ERR_TLS_DH_PARAM_SIZE = defineError(
  'ERR_TLS_DH_PARAM_SIZE',
  Error,
  (size: number) => `DH parameter size ${size} is less than 2048`,
);
export const ERR_TLS_HANDSHAKE_TIMEOUT = defineError('ERR_TLS_HANDSHAKE_TIMEOUT', Error, 'TLS handshake timeout');
export const ERR_TLS_INVALID_CONTEXT = defineError(
  'ERR_TLS_INVALID_CONTEXT',
  TypeError,
  (name: string) => `${name} must be a SecureContext`,
);
export const ERR_TLS_INVALID_PROTOCOL_METHOD = defineError(
  'ERR_TLS_INVALID_PROTOCOL_METHOD',
  TypeError,
  (problem: string) => problem,
);
export const ERR_TLS_INVALID_PROTOCOL_VERSION = defineError(
  'ERR_TLS_INVALID_PROTOCOL_VERSION',
  TypeError,
  (version: unknown, bound: string) => `${JSON.stringify(version)} is not a valid ${bound} TLS protocol version`,
);
export const ERR_TLS_INVALID_STATE = defineError(
  'ERR_TLS_INVALID_STATE',
  Error,
  'TLS socket connection must be securely established',
);
export const ERR_TLS_PROTOCOL_VERSION_CONFLICT = defineError(
  'ERR_TLS_PROTOCOL_VERSION_CONFLICT',
  TypeError,
  (version: unknown, method: unknown) =>
    `TLS protocol version ${JSON.stringify(version)} conflicts with secureProtocol ${JSON.stringify(method)}`,
);
export const ERR_TLS_RENEGOTIATION_DISABLED = defineError(
  'ERR_TLS_RENEGOTIATION_DISABLED',
  Error,
  'TLS session renegotiation disabled for this socket',
);
export const ERR_TLS_REQUIRED_SERVER_NAME = defineError(
  'ERR_TLS_REQUIRED_SERVER_NAME',
  Error,
  '"servername" is required parameter for Server.addContext',
);
export const ERR_TLS_SESSION_ATTACK = defineError(
  'ERR_TLS_SESSION_ATTACK',
  Error,
  'TLS session renegotiation attack detected',
);
export const ERR_TLS_SNI_FROM_SERVER = defineError(
  'ERR_TLS_SNI_FROM_SERVER',
  Error,
  'Cannot issue SNI from a TLS server-side socket',
);
