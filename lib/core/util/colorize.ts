import { lazy } from '../library/lazy';

const tty = lazy(() => require(import('../../io/tty/colors')));

/** Whether output to `stream` gets colours: FORCE_COLOR decides, or else the terminal does. */
export function shouldColorize(stream: object | undefined): boolean {
  if (process.env.FORCE_COLOR !== undefined) return tty().getColorDepth() > 2;
  const terminal = stream as { isTTY?: boolean; getColorDepth?: () => number } | undefined;
  return Boolean(terminal?.isTTY) && (terminal?.getColorDepth?.() ?? 4) > 2;
}
