import { callSites } from '../../native/introspect';
import { ERR_NOT_IMPLEMENTED } from '../errors/common';
import { checkBoolean, checkInteger, checkObject } from '../errors/validate';

const DEFAULT_FRAMES = 10;
const MOST_FRAMES = 200;

export function getCallSites(frameCount: unknown = DEFAULT_FRAMES, options?: unknown): object[] {
  const hasOnlyOptions = options === undefined && typeof frameCount === 'object';
  const count = hasOnlyOptions ? DEFAULT_FRAMES : frameCount;
  const settings = hasOnlyOptions ? frameCount : options;
  if (settings !== undefined) {
    checkObject(settings, 'options');
    const { sourceMap = false } = settings as { sourceMap?: unknown };
    checkBoolean(sourceMap, 'options.sourceMap');
    if (sourceMap) throw ERR_NOT_IMPLEMENTED('The sourceMap option of util.getCallSites()');
  }
  checkInteger(count, 'frameCount', 1, MOST_FRAMES);
  return callSites(count + 1)
    .slice(1)
    .map(([functionName, scriptId, scriptName, lineNumber, column]) => ({
      __proto__: null,
      functionName,
      scriptId: `${scriptId}`,
      scriptName,
      lineNumber,
      columnNumber: column,
      column,
    }));
}
