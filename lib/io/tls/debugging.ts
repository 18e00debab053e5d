// --trace-tls and --tls-keylog.

import { lazy } from '../../core/library/lazy';
import { optionEnabled, optionValue } from '../../core/library/options';

const fs = lazy(() => require(import('../fs/public')).fs);

function appendKey(file: string, line: Buffer): void {
  try {
    fs().appendFileSync(file, line, { mode: 0o600 });
  } catch (error) {
    process.emitWarning(`Failed to write TLS keylog: ${(error as Error).message}`);
  }
}

export const debugging = lazy(() => {
  const tracesAll = optionEnabled('--trace-tls');
  const file = optionValue('--tls-keylog');
  if (tracesAll) process.emitWarning('Enabling --trace-tls can expose sensitive data in the resulting log.');
  if (file)
    process.emitWarning(
      `Using --tls-keylog makes TLS connections insecure by writing secret key material to file ${file}`,
    );
  return { tracesAll, logKey: file ? (line: Buffer) => appendKey(file, line) : undefined };
});
