// The shape of a WebCrypto algorithm. subtle.ts runs the steps that all share, and calls these for the rest.

import type { Bytes } from '../../../native/common';

import type { Key, KeygenSettings } from '../../../native/crypto-keys';
import type { Material } from '../key-material';

export type Operation =
  'encrypt' | 'sign' | 'digest' | 'generateKey' | 'importKey' | 'deriveBits' | 'encapsulate' | 'getKeyLength';

/** A normalised algorithm. Each member is there only if the operation's dictionary has it. */
export interface Params {
  name: string;
  definition: Definition;
  hash: Params;
  length?: number;
  outputLength?: number;
  iv: Bytes;
  counter: Bytes;
  tagLength?: number;
  additionalData?: Bytes;
  label?: Bytes;
  context?: Bytes;
  customization?: Bytes;
  functionName?: Bytes;
  saltLength: number;
  modulusLength: number;
  publicExponent: Uint8Array;
  namedCurve: string;
  public: KeySlots;
  salt: Bytes;
  info: Bytes;
  iterations: number;
  nonce: Bytes;
  parallelism: number;
  memory: number;
  passes: number;
  version?: number;
  secretValue?: Bytes;
  associatedData?: Bytes;
}

export interface KeyAlgorithm {
  name: string;
  length?: number;
  hash?: { name: string };
  namedCurve?: string;
  modulusLength?: number;
  publicExponent?: Uint8Array;
}

/** What a CryptoKey is, out of the reach of scripts. */
export interface KeySlots {
  material: Material;
  algorithm: KeyAlgorithm;
  extractable: boolean;
  usages: string[];
}

export type Converter<T = unknown> = (value: unknown, where: string) => T;

export interface Dictionary {
  name: string;
  required?: Record<string, Converter>;
  optional?: Record<string, Converter>;
  /** Throws if the operation could never succeed with these. */
  check?(params: Params): void;
}

interface KeyScheme {
  formats: string[];
  jwkUse?: 'sig' | 'enc';
  /** The JWK "alg" for a key, if there is one. */
  jwkAlg?(algorithm: KeyAlgorithm): string | undefined;
}

export interface SecretScheme extends KeyScheme {
  kind: 'secret';
  usages: string[];
  /** The input of a key derivation, which can never be exported. */
  sealed?: boolean;
  /** In bits, for a key that is generated or derived. */
  length(params: Params): number | null;
  /** Throws if a key of this many bits does not fit. */
  describe(params: Params, bits: number): KeyAlgorithm;
}

export interface PairScheme extends KeyScheme {
  kind: 'pair';
  /** Its `asymmetricKeyType`. */
  keyType: string;
  kty: string;
  usages: { public: string[]; private: string[] };
  /** Another "alg" that a JWK may have. */
  jwkAlias?: string;
  settings?(params: Params): Omit<KeygenSettings, 'algorithm'>;
  describe?(params: Params, key: Key): KeyAlgorithm;
}

export interface Definition {
  name: string;
  /** The operations that it supports. "encrypt", "sign" and "encapsulate" stand for their inverses too. */
  dictionaries: Partial<Record<Operation, Dictionary>>;
  keys?: SecretScheme | PairScheme;
  /** OpenSSL's name for a digest. */
  digestName?: string;
  digest?(params: Params, data: Bytes): Promise<ArrayBuffer>;
  crypt?(params: Params, key: KeySlots, data: Bytes, encrypting: boolean): Promise<ArrayBuffer>;
  sign?(params: Params, key: KeySlots, data: Bytes): Promise<ArrayBuffer>;
  verify?(params: Params, key: KeySlots, data: Bytes, signature: Bytes): Promise<boolean>;
  /** Throws if it cannot derive this many bits. */
  checkDerivedLength?(length: number | null): void;
  deriveBits?(params: Params, key: KeySlots, length: number | null): Promise<ArrayBuffer>;
}
