// Decides where work runs. A trip to the thread pool costs about as much as deflating a few kilobytes.

import { setImmediate } from '../../core/loop/immediates';
import type { Done, Progress } from '../../native/zlib';
import { constants as z } from './constants';
import { Format, type Plan } from './settings';

const MAX_QUICK_INPUT = 4096;
const MAX_QUICK_LEVEL = 5;

/** Whether this much input takes too little time to be worth another thread. */
export function isQuick({ format, parameters, dictionary }: Plan, size: number): boolean {
  if (size > MAX_QUICK_INPUT) return false;
  if (format <= Format.Unzip) return true;
  if (dictionary) return false;
  if (format === Format.ZstdEncode)
    return parameters.every(([key, value]) => key === z.ZSTD_c_compressionLevel && value <= MAX_QUICK_LEVEL);
  // Brotli's default quality is very slow, and a few bytes of either format can decode to megabytes.
  return (
    format === Format.BrotliEncode &&
    parameters.some(([key, value]) => key === z.BROTLI_PARAM_QUALITY && value >= 0 && value <= MAX_QUICK_LEVEL)
  );
}

/** Works now, but answers on a later turn of the loop as the pool would, so that I/O is not starved. */
export function runHere(work: () => Progress, done: Done): void {
  try {
    setImmediate(done, null, work());
  } catch (error) {
    setImmediate(done as (error: unknown) => void, error);
  }
}
