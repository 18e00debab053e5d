// NODE_V8_COVERAGE.

import { resolve } from '../../core/path/posix';
import { debugging } from '../../core/process/debugging';
import { lineLengths, readSourceMap } from '../../host/modules/source-maps/load';
import * as native from '../../native/inspector';
import { finishWithRealm } from './ending';

/** If this realm is counting already, it only changes the folder. Children that start from now on count too. */
export function startCoverage(folder: string): void {
  // A child may start in another folder.
  process.env.NODE_V8_COVERAGE = resolve(folder);
  native.startCoverage(resolve(folder));
  finishWithRealm();
  debugging.onSourceMap = (reference, moduleUrl, source) => {
    const { url = null, parse } = readSourceMap(reference, moduleUrl);
    native.addSourceMap(moduleUrl, JSON.stringify({ lineLengths: lineLengths(source), data: parse() ?? null, url }));
  };
}
