// Where requests go by default. The undici package keeps its global dispatcher under two global symbols, and Node's
// fetch obeys it. So does gyre's, unless it is one that gyre put there itself.

import type { ProxyEnv } from 'node:http';
import { lazy } from '../../../core/library/lazy';
import { debuglog } from '../../../core/util/debuglog';
import { usesEnvironmentProxy } from '../../http/client/agent';
import type { Dispatcher } from './dispatcher';

const proxies = lazy(() => require(import('../../http/client/proxy')));

const CURRENT = Symbol.for('undici.globalDispatcher.2');
const LEGACY = Symbol.for('undici.globalDispatcher.1');
const globals = globalThis as Record<symbol, Dispatcher | undefined>;

const builtIn = new WeakSet<Dispatcher>();
let isPeeking = false;
let environment: ProxyEnv | undefined;

/** What is there, without making anything. */
function peek(): Dispatcher | undefined {
  isPeeking = true;
  const dispatcher = globals[CURRENT];
  isPeeking = false;
  return dispatcher;
}

/** Undefined for gyre's own connections. */
export function globalDispatcher(): Dispatcher | undefined {
  const dispatcher = peek();
  return dispatcher === undefined || builtIn.has(dispatcher) ? undefined : dispatcher;
}

export function proxyEnvironment(): ProxyEnv | undefined {
  return environment;
}

function installProxyAgent({ HTTP_PROXY: httpProxy, HTTPS_PROXY: httpsProxy, NO_PROXY: noProxy }: ProxyEnv): void {
  const { EnvHttpProxyAgent, setGlobalDispatcher } = bundledUndici();
  const agent = new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy });
  builtIn.add(agent as never);
  setGlobalDispatcher(agent);
}

/** Loading it installs a dispatcher, if there is none. That serves WebSocket, and scripts that ask for it. */
export function bundledUndici(): typeof import('undici') {
  const hadNone = peek() === undefined;
  isPeeking = true;
  const undici = require(import('undici'));
  isPeeking = false;
  if (!hadNone) return undici;
  builtIn.add(undici.getGlobalDispatcher() as never);
  if (environment !== undefined) installProxyAgent(environment);
  return undici;
}

/** Returns a function that undoes it. */
export function useProxy(env: ProxyEnv): () => void {
  const [previous, previousDispatcher] = [environment, peek()];
  const names = ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'];
  environment = Object.fromEntries(names.map((name) => [name, proxies().proxySetting(env, name) || '']));
  if (previousDispatcher !== undefined) installProxyAgent(environment);
  return () => {
    environment = previous;
    if (previousDispatcher !== undefined) bundledUndici().setGlobalDispatcher(previousDispatcher as never);
    else if (peek() !== undefined) installProxyAgent(previous ?? { HTTP_PROXY: '', HTTPS_PROXY: '', NO_PROXY: '' });
  };
}

// After a fetch, programs expect an Agent there: they take its constructor, for one with other timeouts.
for (const key of CURRENT in globalThis ? [] : [CURRENT, LEGACY]) {
  if (key in globalThis) continue;
  // It does nothing if a script has frozen the global object.
  Reflect.defineProperty(globalThis, key, {
    configurable: true,
    get() {
      if (isPeeking) return undefined;
      bundledUndici();
      return Object.getOwnPropertyDescriptor(globalThis, key)?.value;
    },
    set: (value) => Object.defineProperty(globalThis, key, { value, writable: true }),
  });
}

if (usesEnvironmentProxy()) useProxy(process.env);
// undici writes these logs from the diagnostics channels, so they cover gyre's requests too.
if (debuglog('fetch').enabled || debuglog('undici').enabled) bundledUndici();
