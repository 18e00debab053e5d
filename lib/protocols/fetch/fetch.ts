// fetch and the WebSocket client, from undici.

import type { ProxyEnv } from 'node:http';
import {
  CloseEvent,
  EnvHttpProxyAgent,
  ErrorEvent,
  fetch,
  getGlobalDispatcher,
  setGlobalDispatcher,
  WebSocket,
} from 'undici';
import { usesEnvironmentProxy } from '../http/client/agent';

export { CloseEvent, ErrorEvent, FormData, fetch, Headers, Request, Response, WebSocket } from 'undici';

// Bundling renames these.
for (const [name, value] of Object.entries({ CloseEvent, ErrorEvent, fetch, WebSocket }))
  Object.defineProperty(value, 'name', { value: name });

/** Returns a function that undoes it. */
export function useProxy(env: ProxyEnv): () => void {
  const { proxySetting } = require(import('../http/client/proxy'));
  const previous = getGlobalDispatcher();
  const [httpProxy, httpsProxy, noProxy] = ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'].map(
    (name) => proxySetting(env, name) || '',
  );
  setGlobalDispatcher(new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy }));
  return () => setGlobalDispatcher(previous);
}

if (usesEnvironmentProxy()) useProxy(process.env);
