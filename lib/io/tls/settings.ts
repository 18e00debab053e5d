// What programs change by assigning to the module. This object becomes node:tls.

import { defineLazy, defineLazyFunctions } from '../../core/library/lazy';
import { optionEnabled } from '../../core/library/options';
import type { ContextOptions, SecureContext } from './context';
import type { checkServerIdentity } from './identity';

interface Settings {
  CLIENT_RENEG_LIMIT: number;
  /** In seconds. */
  CLIENT_RENEG_WINDOW: number;
  DEFAULT_CIPHERS: string;
  DEFAULT_ECDH_CURVE: string;
  DEFAULT_MIN_VERSION: string;
  DEFAULT_MAX_VERSION: string;
  /** Packages replace these two, to add authorities or checks everywhere. */
  createSecureContext(options?: ContextOptions): SecureContext;
  checkServerIdentity: typeof checkServerIdentity;
}

export const settings = {
  CLIENT_RENEG_LIMIT: 3,
  CLIENT_RENEG_WINDOW: 600,
  DEFAULT_ECDH_CURVE: 'auto',
} as Settings;

/** Of several flags, the one that allows the most counts. */
function flaggedVersion(bound: 'min' | 'max', versions: string[]): string | undefined {
  return versions.find((version) => optionEnabled(`--tls-${bound}-v${version}`))?.replace('.0', '');
}

defineLazy(settings, 'DEFAULT_CIPHERS', () => require(import('../crypto/constants')).constants.defaultCipherList);
defineLazy(
  settings,
  'DEFAULT_MIN_VERSION',
  () => `TLSv${flaggedVersion('min', ['1.0', '1.1', '1.2', '1.3']) ?? '1.2'}`,
);
defineLazy(settings, 'DEFAULT_MAX_VERSION', () => `TLSv${flaggedVersion('max', ['1.3', '1.2']) ?? '1.3'}`);
defineLazyFunctions(settings, () => require(import('./context')), ['createSecureContext']);
defineLazyFunctions(settings, () => require(import('./identity')), ['checkServerIdentity']);

/** The two as they were before any script ran. */
export const originals = {
  createSecureContext: settings.createSecureContext,
  checkServerIdentity: settings.checkServerIdentity,
};
