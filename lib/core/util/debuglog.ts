import { lazy } from '../library/lazy';
import { shouldColorize } from './colorize';

const util = lazy(() => require(import('./inspect')));

export type DebugLogger = ((...args: unknown[]) => void) & { readonly enabled: boolean };

// NODE_DEBUG is a list of sections, in which * matches anything.
const wanted = lazy(() => {
  const sections = process.env.NODE_DEBUG?.split(',') ?? [];
  const patterns = sections.filter(Boolean).map((section) => section.split('*').map(RegExp.escape).join('.*'));
  return patterns.map((pattern) => new RegExp(`^${pattern}$`, 'i'));
});

function withEnabled(log: (...args: unknown[]) => void, get: () => boolean): DebugLogger {
  return Object.defineProperty(log, 'enabled', { get, enumerable: true, configurable: true }) as DebugLogger;
}

function writerFor(section: string): (...args: unknown[]) => void {
  if (section === 'HTTP' || section === 'HTTP2') {
    process.emitWarning(
      `Setting the NODE_DEBUG environment variable to '${section.toLowerCase()}' can expose sensitive data ` +
        '(such as passwords, tokens and authentication headers) in the resulting log.',
    );
  }
  return (...args) => {
    const { inspect, formatWithOptions } = util();
    const options = { colors: shouldColorize(process.stderr) };
    process.stderr.write(`${section} ${inspect(process.pid, options)}: ${formatWithOptions(options, ...args)}\n`);
  };
}

/** Safe to call at top level: the environment is read on first use. */
export function debuglog(section: string, onFirstUse?: (log: DebugLogger) => void): DebugLogger {
  const isEnabled = lazy(() => wanted().some((pattern) => pattern.test(section)));
  let write: DebugLogger | undefined;
  return withEnabled((...args) => {
    if (!write) {
      write = withEnabled(isEnabled() ? writerFor(section.toUpperCase()) : () => {}, isEnabled);
      if (typeof onFirstUse === 'function') onFirstUse(write);
    }
    write(...args);
  }, isEnabled);
}
