import type { PooledForm } from './crypto-derive';
import type { Bytes, Copied, SecretHandle } from './crypto-digest';

export type Key = { readonly key: unique symbol };

export function createSecret(bytes: Copied): SecretHandle;
export function secretBytes(secret: SecretHandle): ArrayBuffer;
export function equalSecrets(a: SecretHandle, b: SecretHandle): boolean;

export interface KeyEncoding {
  pem: boolean;
  structure: number;
  cipher?: string;
  passphrase?: Copied;
}
export function readPrivateKey(data: Bytes, encoding: KeyEncoding): Key;
export function readPublicKey(data: Bytes, encoding: KeyEncoding): Key;
export function writeKey(key: Key, withPrivate: boolean, encoding: KeyEncoding): ArrayBuffer;

/** Parts go by OpenSSL's names for them. */
export interface KeyParts {
  algorithm: string;
  curve?: string;
  numbers: [string, Copied][];
  octets: [string, Copied][];
}
export function keyFromParts(parts: KeyParts): Key;
export function keyNumber(key: Key, name: string, width: number): ArrayBuffer | undefined;
export function keyOctets(key: Key, name: string): ArrayBuffer | undefined;

export interface KeyDetails {
  modulusLength?: number;
  publicExponent?: ArrayBuffer;
  hash?: string;
  mgf1Hash?: string;
  saltLength?: number;
  divisorLength?: number;
  namedCurve?: string;
}
export function keyType(key: Key): string | undefined;
export function keyDetails(key: Key): KeyDetails;
export function keyBits(key: Key): number;
export function equalKeys(a: Key, b: Key): boolean;
export function isConsistent(key: Key, withPrivate: boolean): boolean;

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
export function generateKeyPairSync(settings: KeygenSettings): Key;
export const generateKeyPair: PooledForm<typeof generateKeyPairSync>;
export function generateDomain(settings: KeygenSettings): Key;
export function modpPrime(group: string): ArrayBuffer;
export function domainFaults(domain: Key): number;

/** Throws if there is no such curve. */
export function findCurve(name: string): number;
export function convertPoint(curve: string, point: Bytes, form: number): ArrayBuffer;
export function publicPoint(curve: string, privateScalar: Copied): ArrayBuffer;
