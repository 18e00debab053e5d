// See _http_agent.ts.

import { SecureContext } from '../../io/tls/context';
import tls from './tls';

process.emitWarning('The _tls_common module is deprecated. Use `node:tls` instead.', 'DeprecationWarning', 'DEP0192');

export default { SecureContext, createSecureContext: tls.createSecureContext };
