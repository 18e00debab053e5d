// The WebSocket and EventSource clients, from undici.

import { bundledUndici } from './network/global-dispatcher';

export const { CloseEvent, ErrorEvent, EventSource, WebSocket } = bundledUndici();

// Bundling renames these.
for (const [name, value] of Object.entries({ CloseEvent, ErrorEvent, EventSource, WebSocket }))
  Object.defineProperty(value, 'name', { value: name });
