// What the asymmetric signature algorithms share.

import { type SignatureSettings, sign, verify } from '../../../native/crypto-asymmetric';
import type { Key } from '../../../native/crypto-keys';
import { ERR_CRYPTO_CONTEXT_TOO_LONG } from '../key-errors';
import { bufferSource } from './idl';
import type { Definition, Dictionary, KeySlots, Params } from './types';

export const SIGNING = { public: ['verify'], private: ['sign'] };
export const CONTEXT_PARAMS: Dictionary = { name: 'ContextParams', optional: { context: bufferSource } };

export function handleOf(key: KeySlots): Key {
  return key.material.handle as Key;
}

export function signing(
  settingsOf?: (params: Params, key: KeySlots) => Partial<SignatureSettings>,
): Pick<Definition, 'sign' | 'verify'> {
  function settings(params: Params, key: KeySlots): SignatureSettings {
    const { context } = params;
    if (context && context.byteLength > 255) throw ERR_CRYPTO_CONTEXT_TOO_LONG();
    return { prehashed: false, p1363: true, context, ...settingsOf?.(params, key) };
  }
  return {
    sign: (params, key, data) => sign(handleOf(key), settings(params, key), data),
    verify: (params, key, data, signature) => verify(handleOf(key), settings(params, key), data, signature),
  };
}
