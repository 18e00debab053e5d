import { callingScripts } from '../../native/buffer';

/** Whether the nearest script on the stack is under node_modules, where its user cannot act on a warning. */
export function calledFromPackage(): boolean {
  const script = callingScripts(32).find((name) => name !== '' && !name.startsWith('node:'));
  return /[\\/]node_modules[\\/]/.test(script ?? '');
}
