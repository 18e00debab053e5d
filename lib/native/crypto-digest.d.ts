// Generated from src/bindings/crypto/digest.cc by `make declarations`. Do not edit.

import type { Encoding } from './buffer';
import type { Bytes, Pooled } from './common';

export type Hash = { readonly brand: unique symbol };
export type Mac = { readonly brand: unique symbol };
export type SecretHandle = { readonly brand: unique symbol };
/** Copied at the call. A string is taken as UTF-8. */
export type Copied = Bytes | string | SecretHandle;
export interface MacSettings {
  algorithm: string;
  digest?: string;
  cipher?: string;
  iv?: Copied;
  customization?: Copied;
  salt?: Copied;
  length?: number;
}
/** Finishing a hash starts it again. */
export function createHash(algorithm: string): Hash;
export function copyHash(hash: Hash): Hash;
export function hashSize(hash: Hash): number;
export function isExtendable(hash: Hash): boolean;
export function updateHash(hash: Hash, data: string | Bytes, encoding: Encoding): void;
export function finishHash(hash: Hash, into: Bytes, length: number): void;
export function finishHashAsText(hash: Hash, length: number, encoding: Encoding): string;
export const hash: Pooled<[algorithm: string, data: Copied, length: number | undefined], ArrayBuffer>;
export function createMac(settings: MacSettings): Mac;
/** Known once it has started. */
export function macSize(mac: Mac): number;
export function startMac(mac: Mac, key: Copied): void;
export function updateMac(mac: Mac, data: string | Bytes, encoding: Encoding): void;
export function finishMac(mac: Mac, into: Bytes, length: number): void;
export function finishMacAsText(mac: Mac, length: number, encoding: Encoding): string;
export const mac: Pooled<[settings: MacSettings, key: Copied, data: Copied], ArrayBuffer>;
export const hmac: Pooled<[digest: string, key: Copied, data: Copied], ArrayBuffer>;
export const verifyHmac: Pooled<[digest: string, key: Copied, data: Copied, claimed: Copied], boolean>;
export function equalInConstantTime(a: Bytes, b: Bytes): boolean;
export function isOnSharedMemory(view: ArrayBufferView): boolean;
export function digestNames(): string[];
export function cipherNames(): string[];
export function curveNames(): string[];
export function loadConfiguration(path: string, section: string, isRequired: boolean): void;
export function loadLegacyProvider(): void;
export function createSecureHeap(size: number, smallestAllocation: number): void;
export function secureHeapUsed(): number;
export function fipsEnabled(): boolean;
export function enableFips(enable: boolean): void;
