// Generated from src/bindings/crypto/derive.cc by `make declarations`. Do not edit.

import type { Bytes, Pooled } from './common';
import type { Copied } from './crypto-digest';

export interface PrimeSettings {
  bits: number;
  safe: boolean;
  add?: Copied;
  rem?: Copied;
}
export interface ScryptCost {
  N: number;
  r: number;
  p: number;
  maxmem: number;
}
export interface Argon2Input {
  variant: string;
  message: Copied;
  nonce: Copied;
  secret?: Copied;
  associatedData?: Copied;
  parallelism: number;
  memory: number;
  passes: number;
}
export function fillRandomSync(into: Bytes): void;
export const fillRandom: Pooled<[into: Bytes], void>;
export function checkPrimeSettings(settings: PrimeSettings): void;
export function generatePrimeSync(settings: PrimeSettings): ArrayBuffer;
export const generatePrime: Pooled<[settings: PrimeSettings], ArrayBuffer>;
export function checkCandidate(candidate: Bytes): void;
export function isPrimeSync(candidate: Copied): boolean;
export const isPrime: Pooled<[candidate: Copied], boolean>;
export function pbkdf2Sync(
  digest: string,
  password: Copied,
  salt: Copied,
  iterations: number,
  length: number,
): ArrayBuffer;
export const pbkdf2: Pooled<[
  digest: string,
  password: Copied,
  salt: Copied,
  iterations: number,
  length: number,
], ArrayBuffer>;
export function hkdfSync(digest: string, key: Copied, salt: Copied, info: Copied, length: number): ArrayBuffer;
export const hkdf: Pooled<[digest: string, key: Copied, salt: Copied, info: Copied, length: number], ArrayBuffer>;
export function checkScryptCost(cost: ScryptCost): void;
export function scryptSync(cost: ScryptCost, password: Copied, salt: Copied, length: number): ArrayBuffer;
export const scrypt: Pooled<[cost: ScryptCost, password: Copied, salt: Copied, length: number], ArrayBuffer>;
export function argon2Sync(input: Argon2Input, length: number): ArrayBuffer;
export const argon2: Pooled<[input: Argon2Input, length: number], ArrayBuffer>;
