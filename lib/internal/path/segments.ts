// Paths are short and already strings: JavaScript is done with one before C++ could copy it in and out.

/** Drops empty and "." segments and folds "..". A rooted path cannot climb above its root. */
export function collapse(path: string, separator: string, rooted: boolean): string {
  let result = '';
  let removable = 0;
  for (let start = 0, end = 0; start < path.length; start = end + 1) {
    end = path.indexOf(separator, start);
    if (end < 0) end = path.length;
    const segment = path.slice(start, end);
    if (segment === '' || segment === '.') continue;
    if (segment !== '..') {
      removable++;
    } else if (removable > 0) {
      result = result.slice(0, Math.max(result.lastIndexOf(separator), 0));
      removable--;
      continue;
    } else if (rooted) {
      continue;
    }
    result = result === '' ? segment : result + separator + segment;
  }
  return result;
}

/** The way from one list of segments to another, of which the first `shared` are the same. */
export function route(from: string[], to: string[], shared: number, separator: string): string {
  return from.slice(shared).fill('..').concat(to.slice(shared)).join(separator);
}

export function countShared(from: string[], to: string[]): number {
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  return shared;
}
