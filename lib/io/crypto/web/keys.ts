// Making, importing and exporting CryptoKeys, as each algorithm's scheme describes them.

import type { Bytes } from '../../../native/common';

import { generateKeyPair, isConsistent, keyOctets, keyType } from '../../../native/crypto-keys';
import { type Fields, toBytes } from '../data';
import { readJwk, writeJwk } from '../jwk';
import type { AsymmetricMaterial, Material } from '../key-material';
import { fromStandardBytes, secretMaterial, standardBytes } from '../key-object';
import { randomFillSync } from '../random';
import { readRawKey, writeRawKey } from '../raw-keys';
import { type CryptoKey, newCryptoKey } from './crypto-key';
import { dataError, invalidAccess, notSupported, operationFailed, syntaxError } from './errors';
import { keyUsages, USAGES } from './idl';
import { definitionOf, normalize } from './registry';
import type { KeyAlgorithm, KeySlots, PairScheme, Params, SecretScheme } from './types';

type Scheme = SecretScheme | PairScheme;

// The kind of key that each format holds. A JWK says for itself.
const FORMAT_TYPES: Record<string, Material['type']> = {
  raw: 'public',
  'raw-public': 'public',
  spki: 'public',
  'raw-seed': 'private',
  pkcs8: 'private',
};

function allowedUsages(scheme: Scheme, type: Material['type']): string[] {
  return scheme.kind === 'secret' ? scheme.usages : scheme.usages[type as 'public' | 'private'];
}

function checkUsages(name: string, usages: string[], allowed: string[]): void {
  if (usages.every((usage) => allowed.includes(usage))) return;
  throw syntaxError(
    `Unsupported key usage for ${name === 'HMAC' ? '' : /^(AES|RSA|E|X|ML)/.test(name) ? 'an ' : 'a '}${name} key`,
  );
}

function newKey(
  material: Material,
  algorithm: KeyAlgorithm,
  extractable: boolean,
  usages: string[],
  action: string,
): CryptoKey {
  if (usages.length === 0 && material.type !== 'public')
    throw syntaxError(`Usages cannot be empty when ${action} a ${material.type} key.`);
  return newCryptoKey({ material, algorithm, extractable, usages: USAGES.filter((usage) => usages.includes(usage)) });
}

function describe(params: Params, material: Material): KeyAlgorithm {
  const scheme = params.definition.keys as Scheme;
  if (scheme.kind === 'secret') {
    if (material.type !== 'secret') throw dataError('Invalid key type');
    return scheme.describe(params, material.size * 8);
  }
  if (material.type === 'secret' || keyType(material.handle) !== scheme.keyType) throw dataError('Invalid key type');
  return scheme.describe?.(params, material.handle) ?? { name: params.name };
}

export async function generateKey(params: Params, extractable: boolean, usages: string[]): Promise<object> {
  const scheme = params.definition.keys as Scheme;
  if (scheme.kind === 'secret') {
    checkUsages(params.name, usages, scheme.usages);
    const bytes = randomFillSync(new Uint8Array((scheme.length(params) as number) / 8));
    const material = secretMaterial(bytes);
    bytes.fill(0);
    return newKey(material, describe(params, material), extractable, usages, 'creating');
  }

  checkUsages(params.name, usages, [...scheme.usages.public, ...scheme.usages.private]);
  const handle = await generateKeyPair({ algorithm: scheme.keyType, ...scheme.settings?.(params) }).catch((cause) => {
    throw operationFailed(cause);
  });
  const algorithm = describe(params, { type: 'private', handle });
  const half = (type: 'public' | 'private') =>
    newKey(
      { type, handle },
      algorithm,
      extractable || type === 'public',
      usages.filter((usage) => scheme.usages[type].includes(usage)),
      'creating',
    );
  return { publicKey: half('public'), privateKey: half('private') };
}

function checkJwk(jwk: Fields, params: Params, extractable: boolean, usages: string[]): void {
  const scheme = params.definition.keys as Scheme;
  const kty = scheme.kind === 'secret' ? 'oct' : scheme.kty;
  if (!jwk.kty) throw dataError('Invalid keyData');
  if (jwk.kty !== kty) throw dataError('Invalid JWK "kty" Parameter');
  if (kty === 'EC' && jwk.crv !== params.namedCurve)
    throw dataError('JWK "crv" does not match the requested algorithm');
  if (kty === 'OKP' && jwk.crv !== params.name) throw dataError('JWK "crv" Parameter and algorithm name mismatch');
  if (kty === 'AKP' && jwk.alg !== params.name) throw dataError('JWK "alg" Parameter and algorithm name mismatch');
  if (usages.length > 0 && jwk.use !== undefined && jwk.use !== scheme.jwkUse)
    throw dataError('Invalid JWK "use" Parameter');
  const operations = jwk.key_ops as string[] | undefined;
  if (operations && new Set(operations).size < operations.length) throw dataError('Duplicate key operation');
  if (operations && !usages.every((usage) => operations.includes(usage)))
    throw dataError('Key operations and usage mismatch');
  if (jwk.ext === false && extractable) throw dataError('JWK "ext" Parameter and extractable mismatch');
}

function checkJwkAlg({ alg }: Fields, scheme: Scheme, algorithm: KeyAlgorithm): void {
  const expected = scheme.jwkAlg?.(algorithm);
  if (
    alg === undefined ||
    expected === undefined ||
    alg === expected ||
    (scheme.kind === 'pair' && alg === scheme.jwkAlias)
  )
    return;
  throw dataError('JWK "alg" does not match the requested algorithm');
}

function readMaterial(format: string, data: Bytes | Fields, type: Material['type'], params: Params): Material {
  if (type === 'secret')
    return secretMaterial(format === 'jwk' ? toBytes((data as Fields).k, 'k', 'base64url') : (data as Bytes));
  if (format === 'jwk') return { type, handle: readJwk(data as Fields, type === 'private') };
  const scheme = params.definition.keys as PairScheme;
  if (format.startsWith('raw'))
    return {
      type,
      handle: readRawKey(
        data as Bytes,
        type === 'public' ? 'raw-public' : 'raw-seed',
        scheme.keyType,
        params.namedCurve,
      ),
    };
  const material = fromStandardBytes(type, data as Bytes) as AsymmetricMaterial;
  if (keyType(material.handle) === 'ec' && !isConsistent(material.handle, type === 'private'))
    throw new Error('The key is not valid for its curve');
  return material;
}

function checkImport(
  { name, definition }: Params,
  type: Material['type'],
  extractable: boolean,
  usages: string[],
): void {
  const scheme = definition.keys as Scheme;
  if (scheme.kind === 'secret' && scheme.sealed && extractable) throw syntaxError(`${name} keys are not extractable`);
  checkUsages(name, usages, allowedUsages(scheme, type));
}

export function importKey(
  format: string,
  data: Bytes | Fields,
  params: Params,
  extractable: boolean,
  usages: string[],
): CryptoKey {
  const scheme = params.definition.keys as Scheme;
  if (!scheme.formats.includes(format)) throw notSupported(`Unable to import ${params.name} using ${format} format`);
  const jwk = format === 'jwk' ? (data as Fields) : undefined;
  let type: Material['type'] = 'secret';
  if (scheme.kind === 'pair')
    type = FORMAT_TYPES[format] ?? (jwk?.[scheme.kty === 'AKP' ? 'priv' : 'd'] === undefined ? 'public' : 'private');
  checkImport(params, type, extractable, usages);
  if (jwk) checkJwk(jwk, params, extractable, usages);

  let material: Material;
  try {
    material = readMaterial(format, data, type, params);
  } catch (cause) {
    throw dataError('Invalid keyData', cause);
  }
  const algorithm = describe(params, material);
  if (material.type === 'private' && scheme.formats.includes('raw-seed') && !keyOctets(material.handle, 'seed'))
    throw notSupported(`Importing an ${params.name.slice(0, 6)} PKCS#8 key without a seed is not supported`);
  if (jwk) checkJwkAlg(jwk, scheme, algorithm);
  return newKey(material, algorithm, extractable, usages, 'importing');
}

/** For KeyObject's toCryptoKey(). */
export function toCryptoKey(
  material: Material,
  algorithm: unknown,
  extractable: unknown,
  givenUsages: unknown,
): CryptoKey {
  const params = normalize(algorithm, 'importKey');
  const usages = keyUsages(givenUsages, 'keyUsages');
  if ((material.type === 'secret') !== (params.definition.keys?.kind === 'secret'))
    throw notSupported('Unrecognized algorithm name');
  checkImport(params, material.type, Boolean(extractable), usages);
  return newKey(material, describe(params, material), Boolean(extractable), usages, 'importing');
}

export function publicKeyOf({ material, algorithm }: KeySlots, usages: string[]): CryptoKey {
  if (material.type !== 'private')
    throw (material.type === 'secret' ? notSupported : invalidAccess)('key must be a private key');
  checkUsages(algorithm.name, usages, allowedUsages(definitionOf(algorithm.name).keys as Scheme, 'public'));
  return newKey({ type: 'public', handle: material.handle }, algorithm, true, usages, 'creating');
}

export function isExportable(name: string): boolean {
  const scheme = definitionOf(name).keys;
  return scheme !== undefined && !(scheme.kind === 'secret' && scheme.sealed);
}

export function exportKey(
  format: string,
  { material, algorithm, extractable, usages }: KeySlots,
): ArrayBuffer | Fields {
  const { name } = algorithm;
  if (!isExportable(name)) throw notSupported(`${name} key export is not supported`);
  if (!extractable) throw invalidAccess('key is not extractable');
  const scheme = definitionOf(name).keys as Scheme;
  const problem = `Unable to export ${name} ${material.type} key using ${format} format`;
  if (!scheme.formats.includes(format)) throw notSupported(problem);
  if (format !== 'jwk' && material.type !== 'secret' && material.type !== FORMAT_TYPES[format])
    throw invalidAccess(problem);

  try {
    if (format === 'jwk') {
      // A curve's "alg" is checked on import, but never written.
      const alg = algorithm.namedCurve ? undefined : scheme.jwkAlg?.(algorithm);
      return { key_ops: [...usages], ext: extractable, ...(alg && { alg }), ...writeJwk(material) };
    }
    if (material.type === 'secret' || !format.startsWith('raw')) return standardBytes(material);
    return writeRawKey(material.handle, material.type === 'public' ? 'raw-public' : 'raw-seed');
  } catch (cause) {
    throw operationFailed(cause);
  }
}
