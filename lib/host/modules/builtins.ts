import { checkString } from '../../core/errors/validate';
import { loadedSpecifiers, loadPublic, publicSpecifiers } from '../../core/library/loader';
import { optionEnabled } from '../../core/library/options';
import { onStart } from '../../core/library/startup';
import { ERR_UNKNOWN_BUILTIN_MODULE } from './errors';

export { loadedSpecifiers };

// These came after npm had packages of the same names.
const NEEDS_SCHEME = /^gyre:|^node:(sea|sqlite|test)(\/|$)/;

const withScheme = publicSpecifiers();
export const bareBuiltins = withScheme.filter((id) => !NEEDS_SCHEME.test(id)).map((id) => id.slice('node:'.length));
export const builtinModules = Object.freeze([...bareBuiltins, ...withScheme.filter((id) => NEEDS_SCHEME.test(id))]);
const known = new Set<unknown>([...bareBuiltins, ...withScheme]);
onStart(() => {
  if (!optionEnabled('--experimental-sqlite', true)) known.delete('node:sqlite');
});

export function isBuiltin(specifier: unknown): boolean {
  return known.has(specifier);
}

export function hasBuiltinScheme(specifier: string): boolean {
  return specifier.startsWith('node:') || specifier.startsWith('gyre:');
}

export function loadBuiltin(specifier: string): unknown {
  if (!known.has(specifier)) throw ERR_UNKNOWN_BUILTIN_MODULE(specifier);
  return loadPublic(specifier);
}

/** `process.getBuiltinModule`. */
export function getBuiltinModule(id: unknown): unknown {
  checkString(id, 'id');
  return isBuiltin(id) ? loadPublic(id) : undefined;
}
