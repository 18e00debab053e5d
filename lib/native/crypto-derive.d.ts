import type { Bytes, Copied, Done } from './crypto-digest';

/** The thread pool's form of a function: it takes a callback or returns a promise. */
export interface Pooled<Args extends unknown[], Result> {
  (...args: [...Args, Done<Result>]): void;
  (...args: Args): Promise<Result>;
}
export type PooledForm<Blocking extends (...args: never[]) => unknown> = Pooled<
  Parameters<Blocking>,
  ReturnType<Blocking>
>;

export function fillRandomSync(into: Bytes): void;
export const fillRandom: PooledForm<typeof fillRandomSync>;

export interface PrimeSettings {
  bits: number;
  safe: boolean;
  add?: Copied;
  rem?: Copied;
}
export function checkPrimeSettings(settings: PrimeSettings): void;
export function generatePrimeSync(settings: PrimeSettings): ArrayBuffer;
export const generatePrime: PooledForm<typeof generatePrimeSync>;
export function checkCandidate(candidate: Bytes): void;
export function isPrimeSync(candidate: Copied): boolean;
export const isPrime: PooledForm<typeof isPrimeSync>;

export function pbkdf2Sync(
  digest: string,
  password: Copied,
  salt: Copied,
  iterations: number,
  length: number,
): ArrayBuffer;
export const pbkdf2: PooledForm<typeof pbkdf2Sync>;
export function hkdfSync(digest: string, key: Copied, salt: Copied, info: Copied, length: number): ArrayBuffer;
export const hkdf: PooledForm<typeof hkdfSync>;

export interface ScryptCost {
  N: number;
  r: number;
  p: number;
  maxmem: number;
}
export function checkScryptCost(cost: ScryptCost): void;
export function scryptSync(cost: ScryptCost, password: Copied, salt: Copied, length: number): ArrayBuffer;
export const scrypt: PooledForm<typeof scryptSync>;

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
export function argon2Sync(input: Argon2Input, length: number): ArrayBuffer;
export const argon2: PooledForm<typeof argon2Sync>;
