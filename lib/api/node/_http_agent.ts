// Undocumented, as are its siblings. is-core-module lists them, so bundlers leave them for the runtime to supply.

import http from './http';

export default { Agent: http.Agent, globalAgent: http.globalAgent };
