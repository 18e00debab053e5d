// Generated from src/bindings/crypto/certificate.cc by `make declarations`. Do not edit.

import type { Bytes } from './common';
import type { Copied } from './crypto-digest';
import type { Key } from './crypto-keys';

export type Certificate = { readonly brand: unique symbol };
export interface CertificateFields {
  subject: string;
  issuer: string;
  subjectFields: [string, string][];
  issuerFields: [string, string][];
  subjectAltName?: string;
  infoAccess?: string;
  validFrom: string;
  validTo: string;
  validFromMs: number;
  validToMs: number;
  fingerprint: string;
  fingerprint256: string;
  fingerprint512: string;
  keyUsage?: string[];
  serialNumber: string;
  signatureAlgorithm?: string;
  signatureAlgorithmOid: string;
  ca: boolean;
  nistCurve?: string;
}
export const ALWAYS_CHECK_SUBJECT: number;
export const NEVER_CHECK_SUBJECT: number;
export const NO_WILDCARDS: number;
export const NO_PARTIAL_WILDCARDS: number;
export const MULTI_LABEL_WILDCARDS: number;
export const SINGLE_LABEL_SUBDOMAINS: number;
export function parse(pemOrDer: Bytes): Certificate;
export function fields(certificate: Certificate): CertificateFields;
export function der(certificate: Certificate): ArrayBuffer;
export function pem(certificate: Certificate): string;
export function publicKey(certificate: Certificate): Key;
export function encodedKey(certificate: Certificate, withAlgorithm: boolean): ArrayBuffer;
export function matchHost(certificate: Certificate, host: string, flags: number): string | undefined;
export function matchesEmail(certificate: Certificate, email: string, flags: number): boolean;
export function matchesIp(certificate: Certificate, ip: string, flags: number): boolean;
export function issuedBy(certificate: Certificate, issuer: Certificate): boolean;
export function hasPrivateKey(certificate: Certificate, key: Key): boolean;
export function signedBy(certificate: Certificate, key: Key): boolean;
export function parsePkcs12(
  der: Bytes,
  passphrase: Copied,
): [key: Key | undefined, certificate: ArrayBuffer | undefined, others: ArrayBuffer[]];
export function parseSpkac(base64: Bytes): { publicKeyPem: string; challenge: string; verified: boolean } | undefined;
