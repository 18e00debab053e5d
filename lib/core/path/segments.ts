// Paths are short and already strings: JavaScript is done with one before C++ could copy it in and out.

export const DOT = 0x2e;

/** lastIndexOf() leaves optimised code for V8's runtime, which costs more than this loop. */
function lastIndexOfCode(text: string, code: number): number {
  let at = text.length - 1;
  while (at >= 0 && text.charCodeAt(at) !== code) at--;
  return at;
}

/** How many dots a segment of nothing but up to two dots has. Otherwise -1. */
function countDots(path: string, start: number, end: number): number {
  if (end === start) return 0;
  return end - start <= 2 && path.charCodeAt(start) === DOT && path.charCodeAt(end - 1) === DOT ? end - start : -1;
}

/** Drops empty and "." segments and folds "..". A rooted path cannot climb above its root. */
export function collapse(path: string, separator: string, rooted: boolean): string {
  const separatorCode = separator.charCodeAt(0);
  const append = (head: string, tail: string) => (head === '' ? tail : head + separator + tail);
  let result = '';
  let removable = 0;
  // Ordinary segments are copied a run at a time. This is where the current run began.
  let run = 0;
  for (let start = 0, end = 0; start <= path.length; start = ++end) {
    while (end < path.length && path.charCodeAt(end) !== separatorCode) end++;
    const dots = countDots(path, start, end);
    if (dots < 0) {
      removable++;
      continue;
    }
    if (run < start) result = append(result, path.slice(run, start - 1));
    run = end + 1;
    if (dots < 2) continue;
    if (removable > 0) {
      result = result.slice(0, Math.max(lastIndexOfCode(result, separatorCode), 0));
      removable--;
    } else if (!rooted) {
      result = append(result, '..');
    }
  }
  return run < path.length ? append(result, path.slice(run)) : result;
}
