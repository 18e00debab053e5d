import { ERR_NOT_IMPLEMENTED } from './common';

/** Stands for functions or classes that gyre lacks. Packages may load them; using one throws. */
export function missing<Name extends string>(module: string, ...names: Name[]): Record<Name, () => never> {
  const entries = names.map((name) => [
    name,
    function () {
      throw ERR_NOT_IMPLEMENTED(`${module}.${name}`);
    },
  ]);
  return Object.fromEntries(entries);
}
