// Generated from src/bindings/crypto/keys.cc by `make declarations`. Do not edit.

import type { Bytes, Pooled } from './common';
import type { Copied, SecretHandle } from './crypto-digest';

export type Key = { readonly brand: unique symbol };
export const enum Structure {
  Pkcs1 = 0,
  Pkcs8 = 1,
  Sec1 = 2,
  Spki = 3,
}
export interface KeyEncoding {
  pem: boolean;
  structure: Structure;
  cipher?: string;
  passphrase?: Copied;
}
/** Parts go by OpenSSL's names for them. */
export interface KeyParts {
  algorithm: string;
  curve?: string;
  numbers: [string, Copied][];
  octets: [string, Copied][];
}
export interface KeyDetails {
  modulusLength?: number;
  publicExponent?: ArrayBuffer;
  hash?: string;
  mgf1Hash?: string;
  saltLength?: number;
  divisorLength?: number;
  namedCurve?: string;
}
export interface KeygenSettings {
  algorithm: string;
  bits?: number;
  publicExponent?: number;
  hash?: string;
  mgf1Hash?: string;
  saltLength?: number;
  divisorBits?: number;
  curve?: string;
  explicitCurve?: boolean;
  generator?: number;
  domain?: Key;
}
export function createSecret(bytes: Copied): SecretHandle;
export function secretBytes(secret: SecretHandle): ArrayBuffer;
export function equalSecrets(a: SecretHandle, b: SecretHandle): boolean;
export function readPrivateKey(data: Bytes, encoding: KeyEncoding): Key;
export function readPublicKey(data: Bytes, encoding: KeyEncoding): Key;
export function writeKey(key: Key, withPrivate: boolean, encoding: KeyEncoding): ArrayBuffer;
export function keyFromParts(parts: KeyParts): Key;
export function keyNumber(key: Key, name: string, width: number): ArrayBuffer | undefined;
export function keyOctets(key: Key, name: string): ArrayBuffer | undefined;
export function keyType(key: Key): string | undefined;
export function keyDetails(key: Key): KeyDetails;
export function keyBits(key: Key): number;
export function equalKeys(a: Key, b: Key): boolean;
export function isConsistent(key: Key, withPrivate: boolean): boolean;
export function generateKeyPairSync(settings: KeygenSettings): Key;
export const generateKeyPair: Pooled<[settings: KeygenSettings], Key>;
export function generateDomain(settings: KeygenSettings): Key;
export function modpPrime(group: string): ArrayBuffer;
export function domainFaults(domain: Key): number;
/** Throws if there is no such curve. */
export function findCurve(name: string): number;
export function convertPoint(curve: string, point: Bytes, form: number): ArrayBuffer;
export function publicPoint(curve: string, privateScalar: Copied): ArrayBuffer;
