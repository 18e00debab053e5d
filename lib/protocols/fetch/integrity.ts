// https://w3c.github.io/webappsec-subresource-integrity/#does-response-match-metadatalist

import { hash } from '../../io/crypto/hash';

const STRONGEST_FIRST = ['sha512', 'sha384', 'sha256'];

/** Metadata that names no known algorithm asks for nothing. */
export function matchesIntegrity(bytes: Uint8Array, metadata: string): boolean {
  const items = metadata.split(/\s+/).map((item) => /^([^-]*)-?([^?=]*)/.exec(item) as RegExpExecArray);
  for (const algorithm of STRONGEST_FIRST) {
    const digests = items.filter(([, name]) => name.toLowerCase() === algorithm).map(([, , digest]) => digest);
    if (digests.length === 0) continue;
    const actual = hash(algorithm, bytes, 'base64url');
    return digests.some((digest) => digest.replaceAll('+', '-').replaceAll('/', '_') === actual);
  }
  return true;
}
