// The WebSocket client, from undici.

import { bundledUndici } from './network/global-dispatcher';

export const { CloseEvent, ErrorEvent, WebSocket } = bundledUndici();

// Bundling renames these.
for (const [name, value] of Object.entries({ CloseEvent, ErrorEvent, WebSocket }))
  Object.defineProperty(value, 'name', { value: name });
