import type { PooledForm } from './crypto-derive';
import type { Copied } from './crypto-digest';
import type { Key } from './crypto-keys';

export interface SignatureSettings {
  digest?: string;
  prehashed: boolean;
  p1363: boolean;
  padding?: number;
  saltLength?: number;
  context?: Copied;
}
export function signSync(key: Key, settings: SignatureSettings, data: Copied): ArrayBuffer;
export const sign: PooledForm<typeof signSync>;
export function verifySync(key: Key, settings: SignatureSettings, data: Copied, signature: Copied): boolean;
export const verify: PooledForm<typeof verifySync>;

export interface RsaSettings {
  operation: number;
  padding: number;
  oaepHash?: string;
  oaepLabel?: Copied;
}
export function rsaCryptSync(key: Key, settings: RsaSettings, data: Copied): ArrayBuffer;
export const rsaCrypt: PooledForm<typeof rsaCryptSync>;

export function agreeSync(own: Key, peer: Key): ArrayBuffer;
export const agree: PooledForm<typeof agreeSync>;

export function encapsulateSync(key: Key): [sharedKey: ArrayBuffer, ciphertext: ArrayBuffer];
export const encapsulate: PooledForm<typeof encapsulateSync>;
export function decapsulateSync(key: Key, ciphertext: Copied): ArrayBuffer;
export const decapsulate: PooledForm<typeof decapsulateSync>;
