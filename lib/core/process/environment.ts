import * as native from '../../native/environment';

let real: NodeJS.ProcessEnv | undefined;

export function startEnvironment(): void {
  real = native.create();
  process.env = real;
}

/** False for an object that a script has put in the place of `process.env`. */
export function isRealEnvironment(env: unknown): boolean {
  return env === real;
}
