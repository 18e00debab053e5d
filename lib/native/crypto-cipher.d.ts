// Generated from src/bindings/crypto/cipher.cc by `make declarations`. Do not edit.

import type { Bytes, Pooled } from './common';
import type { Copied } from './crypto-digest';

export type Cipher = { readonly brand: unique symbol };
export interface CipherRequest {
  algorithm: string;
  encrypting: boolean;
  key: Copied;
  iv: Copied;
  tagLength?: number;
  associatedData?: Copied;
}
export interface CipherInfo {
  mode: string;
  name: string;
  nid?: number;
  keyLength: number;
  blockSize?: number;
  ivLength?: number;
}
export function create(
  algorithm: string,
  encrypting: boolean,
  key: Copied,
  iv: Copied,
  tagLength: number | undefined,
): Cipher;
/** These three return false if the mode or the moment does not allow them. */
export function setPadding(cipher: Cipher, padded: boolean): boolean;
export function setTag(cipher: Cipher, tag: Bytes): boolean;
export function addAssociatedData(cipher: Cipher, data: Bytes, plaintextLength: number | bigint | undefined): boolean;
/** How much room update() needs for this much input, and finish() for none. */
export function outputBound(cipher: Cipher, inputSize: number): number;
/** These two return how many bytes they wrote. */
export function update(cipher: Cipher, input: Bytes, output: Bytes): number;
export function finish(cipher: Cipher, output: Bytes): number;
export function tag(cipher: Cipher): ArrayBuffer | undefined;
/** A whole message. The tag follows the ciphertext. */
export const convert: Pooled<[request: CipherRequest, data: Copied], ArrayBuffer>;
export function describe(
  nameOrNid: string | number,
  keyLength: number | undefined,
  ivLength: number | undefined,
): CipherInfo | undefined;
