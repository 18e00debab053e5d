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
