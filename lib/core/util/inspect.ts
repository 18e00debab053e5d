// util.inspect(). It is JavaScript because nearly all of its time goes into reading properties and
// joining strings, which cost several times more through V8's API.

import { checkObject } from '../errors/validate';
import { formatWith } from './format';
import { colors, styles } from './inspect/colors';
import { defaultOptions, type InspectOptions, kInspect } from './inspect/options';
import { print, setPublicInspect } from './inspect/printer';

export type { InspectOptions };
export { kInspect };

function inspectValue(
  value: unknown,
  options?: InspectOptions | boolean,
  ...legacy: [depth?: number | null, colors?: boolean]
): string {
  const given = typeof options === 'boolean' ? { showHidden: options } : options;
  if (legacy.length === 0) return print(value, given);
  const [depth = defaultOptions.depth, colors = defaultOptions.colors] = legacy;
  return print(value, { depth, colors, ...given });
}

export const inspect = Object.defineProperties(Object.assign(inspectValue, { custom: kInspect, colors, styles }), {
  name: { value: 'inspect' },
  defaultOptions: {
    get: () => defaultOptions,
    set(options: unknown) {
      checkObject(options, 'options');
      Object.assign(defaultOptions, options);
    },
  },
}) as typeof inspectValue & {
  readonly custom: typeof kInspect;
  colors: typeof colors;
  styles: typeof styles;
  defaultOptions: InspectOptions;
};
setPublicInspect(inspect);

export function format(...args: unknown[]): string {
  return formatWith(undefined, args);
}

export function formatWithOptions(inspectOptions: InspectOptions, ...args: unknown[]): string {
  if (!Array.isArray(inspectOptions)) checkObject(inspectOptions, 'inspectOptions');
  return formatWith(inspectOptions, args);
}
