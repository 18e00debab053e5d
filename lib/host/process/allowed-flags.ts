// process.allowedNodeEnvironmentFlags: a set that cannot be changed, and that knows every way to write a flag.

import { environmentFlags } from '../../native/launch';

class FlagSet extends Set<string> {
  constructor(flags: string[]) {
    super();
    for (const flag of flags) super.add(flag);
  }

  override add(): this {
    return this;
  }

  override delete(): boolean {
    return false;
  }

  override clear(): void {}

  override has(flag: unknown): boolean {
    if (typeof flag !== 'string') return false;
    const name = flag.replaceAll('_', '-');
    return name.startsWith('-') ? super.has(name.split('=', 1)[0]) : super.has(`--${name}`) || super.has(`-${name}`);
  }
}

Object.freeze(FlagSet.prototype);
export const allowedNodeEnvironmentFlags = Object.freeze(new FlagSet(environmentFlags()));
