// Tab completion. It follows chains of names through property descriptors, so it calls no function, getter or
// proxy trap of the user's.

import { isLibraryFile } from '../../core/errors/stack';
import { join } from '../../core/path/posix';
import { isProxy } from '../../core/util/types';
import { builtinModules } from '../../host/modules/builtins';
import { Module } from '../../host/modules/commonjs/module';
import { workingFolder } from '../../host/modules/resolving';
import { fs } from '../../io/fs/public';
import type { Completions } from '../../io/readline/completion';
import { functionFile, namedKeys } from '../../native/introspect';
import { variableGetters } from './await';
import { readVariable, wordsSeen } from './evaluator';
import { IDENTIFIER } from './syntax';

const LONGEST_CHAIN = 500;
const STRING = String.raw`'[^'\\]*'|"[^"\\]*"`;
const LINK = String.raw`\??\.(${IDENTIFIER})|\[(\d+|${STRING})\]`;
const CHAIN = new RegExp(
  String.raw`(?<![\p{ID_Continue}$)\]'"]|(?<!\.\.)\.)(?:(?<root>${IDENTIFIER}|${STRING}|\[\])(?<links>(?:${LINK})*)\??\.)?(?<start>${IDENTIFIER})?$`,
  'u',
);
const NAME = new RegExp(`^${IDENTIFIER}$`, 'u');
const SPECIFIER = /\b(?:require|import)\s*\(\s*['"`]([^'"`]*)$/;
const KEYWORDS = `async await break case catch class const continue debugger default delete do else export extends false
  finally for function if import in instanceof let new null return super switch this throw true try typeof var void
  while yield`.split(/\s+/);

function* ownersOf(value: unknown): Generator<object> {
  if (value === undefined || value === null) return;
  for (let owner = Object(value); owner !== null && !isProxy(owner); owner = Object.getPrototypeOf(owner)) yield owner;
}

function descriptorOf(value: unknown, key: string): PropertyDescriptor | undefined {
  return ownersOf(value)
    .map((owner) => Object.getOwnPropertyDescriptor(owner, key))
    .find(Boolean);
}

/** Much of the library is loaded by getters, and those are safe to call. */
function isSafe({ get }: PropertyDescriptor): boolean {
  return get === undefined || variableGetters.has(get) || isLibraryFile(functionFile(get));
}

function propertyOf(value: unknown, key: string): unknown {
  const found = descriptorOf(value, key);
  return found?.get && isSafe(found) ? found.get.call(value) : found?.value;
}

function rootValue(context: object, root: string): unknown {
  if (!NAME.test(root)) return root === '[]' ? [] : '';
  const found = descriptorOf(context, root);
  return found && !isSafe(found) ? undefined : readVariable(context, root);
}

/** Own names first, and then those of each prototype. An empty string parts the groups. */
function propertyNames(value: unknown): string[] {
  const names = ownersOf(value).flatMap((owner) => {
    const keys = namedKeys(owner, true).filter((key) => typeof key === 'string' && NAME.test(key));
    return [...(keys as string[]).sort(), ''];
  });
  const seen = new Set<string>();
  return [...names.filter((name) => name === '' || (!seen.has(name) && seen.add(name)))];
}

function orNothing<T>(attempt: () => T[]): T[] {
  try {
    return attempt();
  } catch {
    return [];
  }
}

function globalNames(context: object, start: string): string[] {
  const declared = [...(wordsSeen.get(context) ?? [])]
    .filter((word) => word.startsWith(start) && !descriptorOf(context, word))
    .filter((word) => orNothing(() => [readVariable(context, word)]).length > 0);
  return [...new Set([...declared, ...propertyNames(context), ...(start ? KEYWORDS : [])])].sort();
}

function completeChain(context: object, text: string): Completions {
  const match = CHAIN.exec(text.slice(-LONGEST_CHAIN));
  if (!match) return [[], text];
  const [stem] = match;
  const { root, links = '', start = '' } = match.groups as Record<string, string | undefined>;
  const names = orNothing(() => {
    if (root === undefined) return globalNames(context, start);
    let value = rootValue(context, root);
    for (const [, name, literal] of links.matchAll(new RegExp(LINK, 'gu')))
      value = propertyOf(value, name ?? literal.replace(/^['"]|['"]$/g, ''));
    return propertyNames(value);
  });
  const before = stem.slice(0, stem.length - start.length);
  const groups = names.filter((name) => name === '' || name.startsWith(start));
  const parted = groups.filter((name, i) => name !== '' || groups[i - 1]).map((name) => name && before + name);
  return [parted.at(-1) === '' ? parted.slice(0, -1) : parted, stem];
}

function specifiers(start: string): string[] {
  const folder = start.slice(0, start.lastIndexOf('/') + 1);
  const isPath = /^\.{0,2}\//.test(start);
  const listed = (base: string) =>
    orNothing(() => fs.readdirSync(join(base, folder), { withFileTypes: true }) as import('node:fs').Dirent[])
      .filter(({ name }) => !name.startsWith('.'))
      .map((entry) => folder + entry.name + (entry.isDirectory() && (isPath || entry.name[0] === '@') ? '/' : ''));
  if (isPath) return listed(start[0] === '/' ? '/' : workingFolder());
  const withScheme = builtinModules.map((name) => (name.includes(':') ? name : `node:${name}`));
  return [...new Set([...builtinModules, ...withScheme, ...Module._nodeModulePaths(workingFolder()).flatMap(listed)])];
}

export function completeInput(context: object, commands: string[], text: string): Completions {
  const among = (names: string[], start: string): Completions => [
    names.filter((name) => name.startsWith(start)).sort(),
    start,
  ];
  const command = /^\s*\.(\w*)$/.exec(text)?.[1];
  if (command !== undefined) return among(commands, command);
  const specifier = SPECIFIER.exec(text)?.[1];
  return specifier === undefined ? completeChain(context, text) : among(specifiers(specifier), specifier);
}
