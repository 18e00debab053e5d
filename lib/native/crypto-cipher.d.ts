import type { Bytes, Copied } from './crypto-digest';

export type Cipher = { readonly cipher: unique symbol };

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
export function addAssociatedData(cipher: Cipher, data: Bytes, plaintextLength: number | undefined): boolean;
/** How much room update() needs for this much input, and finish() for none. */
export function outputBound(cipher: Cipher, inputSize: number): number;
/** These two return how many bytes they wrote. */
export function update(cipher: Cipher, input: Bytes, output: Bytes): number;
export function finish(cipher: Cipher, output: Bytes): number;
export function tag(cipher: Cipher): ArrayBuffer | undefined;

export interface CipherRequest {
  algorithm: string;
  encrypting: boolean;
  key: Copied;
  iv: Copied;
  tagLength?: number;
  associatedData?: Copied;
}
/** A whole message. The tag follows the ciphertext. */
export function convert(request: CipherRequest, data: Copied): Promise<ArrayBuffer>;

export function describe(
  nameOrNid: string | number,
  keyLength: number | undefined,
  ivLength: number | undefined,
): object | undefined;
