import { callSites } from '../../native/introspect';
import { checkBoolean, checkInteger, checkObject } from '../errors/validate';
import { coreHooks } from '../library/hooks';

const DEFAULT_FRAMES = 10;
const MOST_FRAMES = 200;

// This function, and the one in node:util that loads it.
const OWN_FRAMES = 2;

export function getCallSites(frameCount: unknown = DEFAULT_FRAMES, options?: unknown): object[] {
  const hasOnlyOptions = options === undefined && typeof frameCount === 'object';
  const count = hasOnlyOptions ? DEFAULT_FRAMES : frameCount;
  const settings = hasOnlyOptions ? frameCount : options;
  if (settings !== undefined) checkObject(settings, 'options');
  const { sourceMap = process.sourceMapsEnabled } = (settings ?? {}) as { sourceMap?: unknown };
  checkBoolean(sourceMap, 'options.sourceMap');
  checkInteger(count, 'frameCount', 1, MOST_FRAMES);
  return callSites(count + OWN_FRAMES)
    .slice(OWN_FRAMES)
    .map(([functionName, scriptId, scriptName, line, column]) => {
      const origin = sourceMap ? coreHooks.findOrigin(scriptName, line, column) : undefined;
      return {
        __proto__: null,
        functionName,
        scriptId: `${scriptId}`,
        scriptName: origin?.fileName ?? scriptName,
        lineNumber: origin?.lineNumber ?? line,
        columnNumber: origin?.columnNumber ?? column,
        column: origin?.columnNumber ?? column,
      };
    });
}
