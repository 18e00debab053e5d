// RSA encryption, key agreement and key encapsulation.

import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkFunction, checkInt32, checkObject, checkString } from '../../core/errors/validate';
import * as native from '../../native/crypto-asymmetric';
import { RsaOperation } from '../../native/crypto-asymmetric';
import { RSA_PKCS1_OAEP_PADDING, RSA_PKCS1_PADDING } from '../../native/crypto-constants';
import { keyType } from '../../native/crypto-keys';
import { asBuffer, BYTE_TYPES, converting, type Fields, isBytes, toBytes } from './data';
import { nativeError } from './errors';
import { isDigest } from './hash';
import { toKey } from './key-encoding';
import { ERR_CRYPTO_INCOMPATIBLE_KEY } from './key-errors';

export { RsaOperation };

function checkOaepHash(name: unknown): asserts name is string {
  checkString(name, 'key.oaepHash');
  if (!isDigest(name)) throw nativeError('ERR_OSSL_EVP_INVALID_DIGEST', 'Invalid digest used');
}

function rsaCrypt(
  operation: RsaOperation,
  half: 'public' | 'private',
  defaultPadding: number,
  key: unknown,
  data: unknown,
): Buffer {
  const { oaepHash, oaepLabel, encoding, padding: givenPadding } = (key ?? {}) as Fields;
  const padding = givenPadding || defaultPadding;
  checkInt32(padding, 'key.padding');
  if (oaepHash !== undefined) checkOaepHash(oaepHash);
  const label = oaepLabel === undefined ? undefined : toBytes(oaepLabel, 'key.oaepLabel', encoding);
  return asBuffer(
    native.rsaCryptSync(
      toKey(key, half),
      { operation, padding, oaepHash, oaepLabel: label },
      toBytes(data, 'buffer', encoding),
    ),
  );
}

export const publicEncrypt = (key: unknown, buffer: unknown): Buffer =>
  rsaCrypt(RsaOperation.PublicEncrypt, 'public', RSA_PKCS1_OAEP_PADDING, key, buffer);
export const privateDecrypt = (key: unknown, buffer: unknown): Buffer =>
  rsaCrypt(RsaOperation.PrivateDecrypt, 'private', RSA_PKCS1_OAEP_PADDING, key, buffer);
export const privateEncrypt = (key: unknown, buffer: unknown): Buffer =>
  rsaCrypt(RsaOperation.PrivateEncrypt, 'private', RSA_PKCS1_PADDING, key, buffer);
export const publicDecrypt = (key: unknown, buffer: unknown): Buffer =>
  rsaCrypt(RsaOperation.PublicDecrypt, 'public', RSA_PKCS1_PADDING, key, buffer);

const AGREEING_TYPES = ['dh', 'ec', 'x25519', 'x448'];

export function diffieHellman(options: unknown, callback?: unknown): Buffer | undefined {
  checkObject(options, 'options');
  if (callback !== undefined) checkFunction(callback, 'callback');
  const { privateKey, publicKey } = options as Fields;
  if (privateKey === undefined) throw ERR_INVALID_ARG_VALUE('options.privateKey', privateKey);
  if (publicKey === undefined) throw ERR_INVALID_ARG_VALUE('options.publicKey', publicKey);
  const [own, peer] = [toKey(privateKey, 'private'), toKey(publicKey, 'public')];
  const [ownType, peerType] = [keyType(own), keyType(peer)];
  if (ownType !== peerType || !AGREEING_TYPES.includes(ownType ?? ''))
    throw ERR_CRYPTO_INCOMPATIBLE_KEY('key types for Diffie-Hellman', `${ownType} and ${peerType}`);
  if (callback === undefined) return asBuffer(native.agreeSync(own, peer));
  native.agree(own, peer, converting(callback, asBuffer));
}

function toCapsule([sharedKey, ciphertext]: [ArrayBuffer, ArrayBuffer]): object {
  return { sharedKey: asBuffer(sharedKey), ciphertext: asBuffer(ciphertext) };
}

export function encapsulate(key: unknown, callback?: unknown): object | undefined {
  if (callback !== undefined) checkFunction(callback, 'callback');
  const handle = toKey(key, 'public');
  if (callback === undefined) return toCapsule(native.encapsulateSync(handle));
  native.encapsulate(handle, converting(callback, toCapsule));
}

export function decapsulate(key: unknown, ciphertext: unknown, callback?: unknown): Buffer | undefined {
  if (callback !== undefined) checkFunction(callback, 'callback');
  const handle = toKey(key, 'private');
  if (!isBytes(ciphertext)) throw ERR_INVALID_ARG_TYPE('ciphertext', BYTE_TYPES, ciphertext);
  if (callback === undefined) return asBuffer(native.decapsulateSync(handle, ciphertext));
  native.decapsulate(handle, ciphertext, converting(callback, asBuffer));
}
