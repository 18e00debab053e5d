// Reads command-line flags by their long names. src/cli/options.cc has the table.

import { optionValues } from '../../native/launch';

export { optionValues };

/** The last value given for a flag. */
export function optionValue(name: string): string | undefined {
  return optionValues(name).at(-1);
}

/** A switch: `--name` turns it on and `--no-name` off. */
export function optionEnabled(name: string, byDefault = false): boolean {
  const value = optionValue(name);
  return value === undefined ? byDefault : value === 'true';
}

/** A switch that may also have a value, such as `--inspect=9230`. */
export function optionGiven(name: string): boolean {
  return (optionValue(name) ?? 'false') !== 'false';
}

export function wantsPendingDeprecations(): boolean {
  return optionEnabled('--pending-deprecation', process.env.NODE_PENDING_DEPRECATION === '1');
}
