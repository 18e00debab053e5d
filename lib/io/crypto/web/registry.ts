// Finds an algorithm by name, and reads its parameters: "normalize an algorithm" in the specification.

import { lazy } from '../../../core/library/lazy';
import type { Fields } from '../data';
import { notSupported } from './errors';
import { dictionary, identifier, text } from './idl';
import type { Converter, Definition, Dictionary, Operation, Params } from './types';

// These files import this one for its dictionaries.
const definitions = lazy(() => {
  const files: { definitions: Definition[] }[] = [
    require(import('./digests')),
    require(import('./ciphers')),
    require(import('./derivations')),
    require(import('./rsa')),
    require(import('./curves')),
    require(import('./lattices')),
  ];
  const byName = new Map<string, Definition>();
  for (const definition of files.flatMap((file) => file.definitions))
    byName.set(definition.name, definition).set(definition.name.toUpperCase(), definition);
  return byName;
});

/** For an operation that takes nothing but the name. */
export const NAME_ONLY: Dictionary = { name: 'Algorithm' };
const WITH_NAME: Dictionary = { name: 'Algorithm', required: { name: text } };
const WHERE = 'Failed to normalize algorithm: passed algorithm';

export function definitionOf(name: string): Definition {
  const definition = definitions().get(name) ?? definitions().get(name.toUpperCase());
  if (!definition) throw notSupported('Unrecognized algorithm name');
  return definition;
}

export function nameOf(algorithm: unknown): string {
  return typeof algorithm === 'string' ? algorithm : (dictionary(WITH_NAME, algorithm, WHERE).name as string);
}

export function normalize(algorithm: unknown, operation: Operation): Params {
  const definition = definitionOf(nameOf(algorithm));
  const members = definition.dictionaries[operation];
  if (!members) throw notSupported('Unrecognized algorithm name');
  const params = { name: definition.name, definition } as Params & Fields;
  if (members !== NAME_ONLY) dictionary(members, typeof algorithm === 'string' ? undefined : algorithm, WHERE, params);
  members.check?.(params);
  return params;
}

export const hash: Converter<Params> = (value, where) => {
  const params = normalize(identifier(value, where), 'digest');
  if (params.definition.dictionaries.digest !== NAME_ONLY)
    throw notSupported(`${params.name} cannot be used as a hash here`);
  return params;
};

/** OpenSSL's name for the hash of a key or an operation. */
export function digestOf(owner: { hash?: { name: string } }): string {
  return definitionOf(owner.hash?.name ?? '').digestName as string;
}
