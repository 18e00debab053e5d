// The command-line flags that set OpenSSL up.

import { optionEnabled, optionValue } from '../../core/library/options';
import * as native from '../../native/crypto-digest';

function secureHeap(): { total: number; min: number } {
  const total = Number(optionValue('--secure-heap') ?? 0);
  return { total: total < 2 ? 0 : total, min: Math.max(Number(optionValue('--secure-heap-min') ?? 2), 2) };
}

export function applyOpenSslFlags(): void {
  const { total, min } = secureHeap();
  if (total > 0) native.createSecureHeap(total, Math.min(min, total));
  const configuration = optionValue('--openssl-config');
  if (configuration !== undefined) native.loadConfiguration(configuration);
  if (optionEnabled('--openssl-legacy-provider')) native.loadLegacyProvider();
}

export function secureHeapUsed(): object {
  const { total, min } = secureHeap();
  const used = native.secureHeapUsed();
  return { total, used, utilization: used / total, min };
}
