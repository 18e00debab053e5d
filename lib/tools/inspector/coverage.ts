// NODE_V8_COVERAGE.

import { resolve } from '../../core/path/posix';
import { debugging } from '../../core/process/debugging';
import { lineLengths, readSourceMap } from '../../host/modules/source-maps/load';
import * as native from '../../native/inspector';
import { readBytes, urlToPath } from '../../native/resolver';
import { finishWithRealm } from './ending';

function addSourceMap(moduleUrl: string, source: string, reference: string): void {
  const { url = null, parse } = readSourceMap(reference, moduleUrl);
  native.addSourceMap(moduleUrl, JSON.stringify({ lineLengths: lineLengths(source), data: parse() ?? null, url }));
}

function fileHasMark(url: string): boolean {
  try {
    const bytes = new Uint8Array(readBytes(urlToPath(url)));
    return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  } catch {
    // A loader's module may have no file.
    return false;
  }
}

/** If this realm is counting already, it only changes the folder. Children that start from now on count too. */
export function startCoverage(folder: string): void {
  // A child may start in another folder.
  process.env.NODE_V8_COVERAGE = resolve(folder);
  native.startCoverage(resolve(folder));
  finishWithRealm();
  debugging.onModule = (url, source, reference) => {
    // A source map's columns do not count a byte order mark.
    if (reference) addSourceMap(url, source, reference);
    else if (!source.startsWith('\uFEFF') && fileHasMark(url)) native.countDroppedMark(url);
  };
}
