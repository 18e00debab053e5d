// Requests share sockets and sessions only if they agree on all that affects whom they trust and who they claim to be.

import { lazy } from '../../core/library/lazy';
import type { ConnectOptions } from '../../io/tls/connect';

const input = lazy(() => require(import('../../io/tls/input')));

const identities = new WeakMap<object, number>();
let lastIdentity = 0;

function identityOf(value: unknown): number | undefined {
  return Object(value) === value ? identities.getOrInsertComputed(value as object, () => ++lastIdentity) : undefined;
}

/** Unlike String(), this tells any two sets of bytes apart, and looks inside `{ pem, passphrase }`. */
function spell(value: unknown): string {
  if (typeof value !== 'object' || value === null) return `${value ?? ''}`;
  if (ArrayBuffer.isView(value)) return input().viewOf(value).toString('latin1');
  return Object.values(value).map(spell).join();
}

/** What follows the origin in the agent's name for a pool. An agent that `checksAgain` does so at each reuse. */
export function poolKey(options: ConnectOptions, checksAgain: boolean): string {
  const { servername, host, sigalgs } = options;
  const listed = [
    options.ca,
    options.cert,
    options.clientCertEngine,
    options.ciphers,
    options.key,
    options.pfx,
    options.rejectUnauthorized,
    servername === host ? '' : servername,
    options.minVersion,
    options.maxVersion,
    options.secureProtocol,
    options.crl,
    options.honorCipherOrder,
    options.ecdhCurve,
    options.dhparam,
    options.secureOptions,
    options.sessionIdContext,
    sigalgs && JSON.stringify(sigalgs),
    options.privateKeyIdentifier,
    options.privateKeyEngine,
  ];
  // Absent from most names, which then keep the form that programs know.
  const rare = JSON.stringify({
    context: identityOf(options.secureContext),
    check: checksAgain ? options.checkServerIdentity && true : identityOf(options.checkServerIdentity),
    psk: identityOf(options.pskCallback),
    partial: options.allowPartialTrustChain || undefined,
    minDHSize: options.minDHSize,
  });
  return `:${listed.map(spell).join(':')}${rare === '{}' ? '' : `:${rare}`}`;
}
