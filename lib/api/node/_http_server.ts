// See _http_agent.ts.

import http from './http';

const { STATUS_CODES, Server, ServerResponse, _connectionListener } = http;

export default { STATUS_CODES, Server, ServerResponse, _connectionListener };
