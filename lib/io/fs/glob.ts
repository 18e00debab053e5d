import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { checkObject, checkString, checkStringArray } from '../../core/errors/validate';
import { compileGlob, GLOBSTAR, matchesAny, matchesName, type Pattern } from '../../core/glob/pattern';
import { basename, dirname, isAbsolute, join, relative, resolve } from '../../core/path/posix';
import { type Options, pathText, toBoolean, toPath } from './arguments';
import { type Dirent, direntFromStats } from './dirent';
import { type Form, type Outcome, PROMISE, runSteps, type Steps, step } from './forms';
import { readdir } from './listing';
import { lstat, stat } from './metadata';
import { system } from './names';

type Match = string | Dirent;

/** What is left of a pattern. */
interface Rest {
  segment: Pattern[number];
  /** Missing if this is the last segment. */
  next: Rest | undefined;
}

/** A directory to search. `path` is spelled as results are. */
interface Place {
  path: string;
  rests: Set<Rest>;
}

function linked(pattern: Pattern, from: number): Rest | undefined {
  if (from === pattern.length) return undefined;
  return { segment: pattern[from], next: linked(pattern, from + 1) };
}

/** What cannot be read has no matches. */
function* attempt<T>(start: (form: Form) => Outcome<T>): Steps<T | undefined> {
  try {
    return yield* step(start);
  } catch {
    return undefined;
  }
}

const childPath = (path: string, name: string) => (path === '.' ? name : path === '/' ? `/${name}` : `${path}/${name}`);

/** Searches for all the patterns in one walk, a directory at a time. */
class Search {
  readonly #root: string;
  readonly #withFileTypes: boolean;
  readonly #followSymlinks: boolean;
  readonly #isExcluded: ((path: string, entry: Dirent) => unknown) | undefined;
  readonly #waiting: Place[] = [];
  readonly #reported = new Set<string>();
  /** ".." leads to the same place many times. */
  readonly #climbed = new Map<string, Set<Rest | undefined>>();
  #found: Match[] = [];

  constructor(globs: unknown, options: unknown = {}) {
    checkObject(options, 'options');
    const { cwd, exclude, followSymlinks, withFileTypes } = options as Options;
    this.#root = resolve(pathText(toPath(cwd ?? '.', 'options.cwd')));
    this.#withFileTypes = Boolean(withFileTypes);
    this.#followSymlinks = toBoolean(followSymlinks, 'options.followSymlinks');
    this.#isExcluded = this.#toExclusion(exclude);
    if (typeof globs === 'object') checkStringArray(globs, 'patterns');
    else checkString(globs, 'patterns');

    const starts = new Map<string, Set<Rest>>();
    for (const pattern of [globs].flat().flatMap((glob) => compileGlob(glob))) {
      const isRooted = pattern[0] === '';
      const rest = linked(pattern, isRooted ? 1 : 0);
      if (rest) starts.getOrInsert(isRooted ? '/' : '.', new Set()).add(rest);
    }
    for (const [path, rests] of starts) this.#waiting.push({ path, rests });
  }

  #toExclusion(exclude: unknown): ((path: string, entry: Dirent) => unknown) | undefined {
    if (exclude === undefined || exclude === null) return undefined;
    if (typeof exclude === 'function') {
      if (this.#withFileTypes) return (_path, entry) => exclude(entry);
      // Programs test both, as Node passes now the one and now the other.
      return (path, { name }) => exclude(path) || (name !== path && exclude(name));
    }
    if (!Array.isArray(exclude)) throw ERR_INVALID_ARG_TYPE('options.exclude', ['string[]', 'function'], exclude);
    checkStringArray(exclude, 'options.exclude');
    const patterns = exclude.flatMap((glob) => compileGlob(join(glob)));
    const { rooted = [], local = [] } = Object.groupBy(patterns, ([first]) => (first === '' ? 'rooted' : 'local'));
    return (path, entry) => {
      const end = entry.isDirectory() ? '/' : '';
      if (rooted.length > 0 && matchesAny(rooted, resolve(this.#root, path) + end)) return true;
      return matchesAny(local, (isAbsolute(path) ? relative(this.#root, path) : path) + end);
    };
  }

  /** The matches of one more directory, or nothing at the end. */
  *advance(): Steps<Match[] | undefined> {
    const place = this.#waiting.pop();
    if (!place) return undefined;
    this.#found = [];
    yield* this.#search(place);
    return this.#found;
  }

  *#search({ path, rests }: Place): Steps<void> {
    const directory = resolve(this.#root, path);
    const forEntries: Rest[] = [];
    for (const rest of rests) {
      const { segment, next } = rest;
      const staysHere = segment === GLOBSTAR || segment === '.' || segment === '';
      if (staysHere && next) rests.add(next);
      else if (staysHere) yield* this.#reportDirectory(path);
      if (segment === '..') yield* this.#climb(join(path, '..'), next);
      else if (segment === GLOBSTAR || !staysHere) forEntries.push(rest);
    }
    for (const entry of yield* this.#candidates(directory, forEntries)) {
      const child = childPath(path, entry.name);
      const leadsToDirectory =
        entry.isSymbolicLink() && (yield* attempt((form) => stat(form, join(directory, entry.name))))?.isDirectory();
      const follows = leadsToDirectory && this.#followSymlinks && !(yield* this.#loops(directory, entry.name));
      this.#consider(child, entry, forEntries, Boolean(leadsToDirectory), Boolean(follows));
    }
  }

  /** Literal names need no listing, nor the right to make one. */
  *#candidates(directory: string, rests: Rest[]): Steps<Dirent<string>[]> {
    const names = new Set(rests.map(({ segment }) => segment));
    if (!names.values().every((name) => typeof name === 'string'))
      return ((yield* attempt((form) => readdir(form, directory, { withFileTypes: true }))) ?? []) as Dirent<string>[];
    const entries: Dirent<string>[] = [];
    for (const name of names) {
      const entry = yield* this.#entryAt(join(directory, name as string));
      if (entry) entries.push(entry);
    }
    return entries;
  }

  *#entryAt(absolute: string): Steps<Dirent<string> | undefined> {
    const stats = yield* attempt((form) => lstat(form, absolute, { throwIfNoEntry: false }));
    return stats && direntFromStats(basename(absolute), stats, dirname(absolute));
  }

  #consider(path: string, entry: Dirent<string>, rests: Rest[], isLinkToDirectory: boolean, follows: boolean): void {
    let isMatch = false;
    let inside: Set<Rest> | undefined;
    for (const rest of rests) {
      const { segment, next } = rest;
      if (segment === GLOBSTAR ? entry.name.startsWith('.') : !matchesName(segment, entry.name)) continue;
      isMatch ||= !next;
      if (!entry.isDirectory() && !isLinkToDirectory) continue;
      // A wildcard goes behind a link only if asked to, and "**" not even then if the link loops.
      const mayEnterLink = segment === GLOBSTAR ? follows : typeof segment === 'string' || this.#followSymlinks;
      if (isLinkToDirectory && !mayEnterLink) continue;
      const onward = segment === GLOBSTAR ? rest : next;
      if (onward) inside = (inside ?? new Set<Rest>()).add(onward);
    }
    if ((!isMatch && !inside) || this.#isExcluded?.(path, entry)) return;
    if (isMatch) this.#report(path, entry);
    if (inside) this.#waiting.push({ path, rests: inside });
  }

  /** Whether a link leads to a directory on the way to itself. */
  *#loops(directory: string, name: string): Steps<boolean> {
    const realpath = (path: string) => attempt((form) => system.realpath(form, path));
    const target = yield* realpath(join(directory, name));
    for (let above = directory; (yield* realpath(above)) !== target; above = dirname(above)) {
      if (above === '/') return false;
    }
    return true;
  }

  *#climb(path: string, next: Rest | undefined): Steps<void> {
    const seen = this.#climbed.getOrInsert(path, new Set());
    if (seen.has(next)) return;
    seen.add(next);
    const entry = yield* this.#entryAt(resolve(this.#root, path));
    if (!entry || this.#isExcluded?.(path, entry)) return;
    if (next) this.#waiting.push({ path, rests: new Set([next]) });
    else this.#report(path, entry);
  }

  *#reportDirectory(path: string): Steps<void> {
    if (this.#reported.has(path)) return;
    const entry = yield* this.#entryAt(resolve(this.#root, path));
    if (entry) this.#report(path, entry);
  }

  #report(path: string, entry: Dirent): void {
    if (this.#reported.has(path)) return;
    this.#reported.add(path);
    this.#found.push(this.#withFileTypes ? entry : path);
  }
}

function* collect(search: Search): Steps<Match[]> {
  const batches: Match[][] = [];
  for (let batch = yield* search.advance(); batch; batch = yield* search.advance()) batches.push(batch);
  return batches.flat();
}

export function glob(form: Form, pattern: unknown, options: unknown): Outcome<Match[]> {
  return runSteps(form, collect(new Search(pattern, options)));
}

export async function* matches(pattern: unknown, options: unknown): AsyncGenerator<Match> {
  const search = new Search(pattern, options);
  const advance = () => runSteps(PROMISE, search.advance());
  for (let batch = await advance(); batch; batch = await advance()) yield* batch;
}
