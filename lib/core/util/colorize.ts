import { lazy } from '../library/lazy';

const depths = lazy(() => require(import('./color-depth')));

/** Whether output to `stream` gets colours: FORCE_COLOR decides, or else the terminal does. */
export function shouldColorize(stream: object | undefined): boolean {
  if (process.env.FORCE_COLOR !== undefined) return depths().getColorDepth() > 2;
  const terminal = stream as { isTTY?: boolean; getColorDepth?: () => number } | undefined;
  return Boolean(terminal?.isTTY) && (terminal?.getColorDepth?.() ?? 4) > 2;
}
