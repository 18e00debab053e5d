// http.setGlobalProxyFromEnv(): one proxy setting for both global agents and for fetch.

import type { ProxyEnv } from 'node:http';
import { checkObject } from '../../core/errors/validate';
import { useProxy } from '../fetch/network/global-dispatcher';
import * as http from '../http/client/agent';
import * as https from '../https/agent';

export function setGlobalProxyFromEnv(proxyEnv: ProxyEnv = process.env): () => void {
  checkObject(proxyEnv, 'proxyEnv');
  const options = { ...http.DEFAULT_AGENT_OPTIONS, proxyEnv };
  const [plain, secure] = [new http.Agent(options), new https.Agent(options)];
  const previous = [http.defaults.globalAgent, https.defaults.globalAgent] as const;
  const restoreFetch = useProxy(proxyEnv);
  http.defaults.globalAgent = plain;
  https.defaults.globalAgent = secure;
  return () => {
    [http.defaults.globalAgent, https.defaults.globalAgent] = previous;
    restoreFetch();
  };
}
