// See _http_agent.ts.

import http from './http';

export default { ClientRequest: http.ClientRequest };
