// See _http_agent.ts.

import http from './http';

const { OutgoingMessage, validateHeaderName, validateHeaderValue } = http;

export default { OutgoingMessage, validateHeaderName, validateHeaderValue };
