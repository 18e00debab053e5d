// inspector.open() and its kin.

import { checkInteger, checkString } from '../../core/errors/validate';
import * as native from '../../native/inspector';
import { writeFully } from '../../native/stdio';
import { ERR_INSPECTOR_ALREADY_ACTIVATED, ERR_INSPECTOR_NOT_ACTIVE } from './errors';

/** Returns the code of what went wrong, after printing it. A program runs on without its debugger. */
export function listen(host?: string, port?: number): string | undefined {
  try {
    native.open(host, port);
    return undefined;
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    writeFully(2, `${message}\n`);
    return code;
  }
}

export function open(port?: unknown, host?: unknown, wait?: unknown): Disposable {
  if (native.url() !== undefined) throw ERR_INSPECTOR_ALREADY_ACTIVATED();
  // Programs pass an environment variable, or null for the default.
  const number = typeof port === 'string' && port !== '' ? Number(port) : (port ?? undefined);
  if (number !== undefined) checkInteger(number, 'port', 0, 65535);
  const name = host || undefined;
  if (name !== undefined) checkString(name, 'host');
  if (!listen(name, number) && wait) native.waitForDebugger();
  return { [Symbol.dispose]: close };
}

export function close(): void {
  native.close();
}

export function url(): string | undefined {
  return native.url();
}

export function waitForDebugger(): void {
  if (native.url() === undefined) throw ERR_INSPECTOR_NOT_ACTIVE();
  native.waitForDebugger();
}
