import { expandBraces } from './braces';
import { compileName } from './name';

/** "**": any number of directories. */
export const GLOBSTAR = Symbol('**');
export type Segment = string | RegExp | typeof GLOBSTAR;

/** An absolute pattern starts with "", and one for directories only ends with it. */
export type Pattern = Segment[];

/** Splits a path or a pattern, and folds the "." and ".." that can be folded. A leading "." stays. */
function splitPath(path: string): string[] {
  const names: string[] = [];
  for (const name of path.split(/\/+/)) {
    const previous = names.at(-1);
    if (previous !== undefined && name === '.') continue;
    if (name === '..' && previous && !['.', '..', '**'].includes(previous)) names.pop();
    else names.push(name);
  }
  return names.length > 0 ? names : ['.'];
}

/** One pattern for each alternative. A backslash separates, as a slash does. With `dot`, wildcards match hidden names. */
export function compileGlob(glob: string, dot = false): Pattern[] {
  return expandBraces(glob.replaceAll('\\', '/')).map((alternative) =>
    splitPath(alternative)
      .filter((name, i, all) => name !== '**' || all[i - 1] !== '**')
      .map((name) => (name === '**' ? GLOBSTAR : compileName(name, dot))),
  );
}

export function matchesName(segment: string | RegExp, name: string): boolean {
  return typeof segment === 'string' ? segment === name : segment.test(name);
}

/** Follows every way through the pattern at once, so the time is at most names × segments. */
function matchesNames(pattern: Pattern, names: string[], dot: boolean): boolean {
  let reached = new Set([0]);
  for (const [index, name] of names.entries()) {
    if (name === '' && index > 0 && reached.has(pattern.length)) return true;
    const next = new Set<number>();
    for (const at of reached) {
      const segment = pattern[at];
      if (segment === GLOBSTAR) {
        reached.add(at + 1);
        if (dot ? name !== '.' && name !== '..' : !name.startsWith('.')) next.add(at).add(at + 1);
      } else if (segment !== undefined && matchesName(segment, name)) {
        next.add(at + 1);
      }
    }
    if (next.size === 0) return false;
    reached = next;
  }
  return reached.has(pattern.length);
}

export function matchesAny(patterns: Pattern[], path: string, dot = false): boolean {
  const names = splitPath(path);
  return patterns.some((pattern) => matchesNames(pattern, names, dot));
}

const CACHE_SIZE = 256;
const recent = new Map<string, Pattern[]>();

export function matchesGlob(path: string, glob: string): boolean {
  if (recent.size > CACHE_SIZE) recent.clear();
  return matchesAny(recent.getOrInsertComputed(glob, compileGlob), path);
}
