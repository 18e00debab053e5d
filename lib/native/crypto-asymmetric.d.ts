// Generated from src/bindings/crypto/asymmetric.cc by `make declarations`. Do not edit.

import type { Pooled } from './common';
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
export const enum RsaOperation {
  PublicEncrypt = 0,
  PrivateDecrypt = 1,
  PrivateEncrypt = 2,
  PublicDecrypt = 3,
}
export interface RsaSettings {
  operation: RsaOperation;
  padding: number;
  oaepHash?: string;
  oaepLabel?: Copied;
}
export function signSync(key: Key, settings: SignatureSettings, data: Copied): ArrayBuffer;
export const sign: Pooled<[key: Key, settings: SignatureSettings, data: Copied], ArrayBuffer>;
export function verifySync(key: Key, settings: SignatureSettings, data: Copied, signature: Copied): boolean;
export const verify: Pooled<[key: Key, settings: SignatureSettings, data: Copied, signature: Copied], boolean>;
export function rsaCryptSync(key: Key, settings: RsaSettings, data: Copied): ArrayBuffer;
export const rsaCrypt: Pooled<[key: Key, settings: RsaSettings, data: Copied], ArrayBuffer>;
export function agreeSync(own: Key, peer: Key): ArrayBuffer;
export const agree: Pooled<[own: Key, peer: Key], ArrayBuffer>;
export function encapsulateSync(key: Key): [sharedKey: ArrayBuffer, ciphertext: ArrayBuffer];
export const encapsulate: Pooled<[key: Key], [sharedKey: ArrayBuffer, ciphertext: ArrayBuffer]>;
export function decapsulateSync(key: Key, ciphertext: Copied): ArrayBuffer;
export const decapsulate: Pooled<[key: Key, ciphertext: Copied], ArrayBuffer>;
