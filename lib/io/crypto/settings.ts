// The flags and the variable that set OpenSSL up.

import { optionEnabled, optionValue } from '../../core/library/options';
import * as native from '../../native/crypto-digest';

function secureHeap(): { total: number; min: number } {
  const total = Number(optionValue('--secure-heap') ?? 0);
  return { total: total < 2 ? 0 : total, min: Math.max(Number(optionValue('--secure-heap-min') ?? 2), 2) };
}

export function applyOpenSslFlags(): void {
  const { total, min } = secureHeap();
  if (total > 0) native.createSecureHeap(total, Math.min(min, total));
  const named = optionValue('--openssl-config');
  const path = named ?? process.env.OPENSSL_CONF;
  // The variable is often set for other programs, whose section is not meant for this one.
  const section = optionEnabled('--openssl-shared-config') ? 'openssl_conf' : 'nodejs_conf';
  if (path) native.loadConfiguration(path, section, named !== undefined);
  if (optionEnabled('--openssl-legacy-provider')) native.loadLegacyProvider();
}

export function secureHeapUsed(): object {
  const { total, min } = secureHeap();
  const used = native.secureHeapUsed();
  return { total, used, utilization: used / total, min };
}
