import { checkBoolean } from '../../core/errors/validate';
import { type FinishedOptions, finished as whenFinished } from './finished';
import { isIterable, isNodeStream, isWebStream } from './kinds';
import { type PipelineOptions, runPipeline } from './pipeline';

export function finished(stream: unknown, options?: FinishedOptions & { cleanup?: boolean }): Promise<void> {
  const cleanup = options?.cleanup;
  if (cleanup) checkBoolean(cleanup, 'cleanup');
  return new Promise((resolve, reject) => {
    const stopWatching = whenFinished(stream, options, (error) => {
      if (cleanup) stopWatching();
      if (error) reject(error);
      else resolve();
    });
  });
}

function isOptions(value: unknown): boolean {
  return (
    typeof value === 'object' && value !== null && !isNodeStream(value) && !isIterable(value) && !isWebStream(value)
  );
}

export function pipeline(...args: unknown[]): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const options = isOptions(args.at(-1)) ? (args.pop() as PipelineOptions) : undefined;
    runPipeline(args, (error, value) => (error ? reject(error) : resolve(value)), options);
  });
}
