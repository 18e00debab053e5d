// A reporter from a module, whose default export is a stream, a class of streams or a generator.

import { ERR_INVALID_ARG_TYPE } from '../../../core/errors/common';
import { inspect } from '../../../core/util/inspect';
import { pipeline } from '../../../streams/node/pipeline';
import { Readable } from '../../../streams/node/readable';
import { importFromCwd } from '../import';
import type { Sink } from '../report';

async function load(specifier: string): Promise<unknown> {
  const module = (await importFromCwd(specifier)) as { default?: unknown };
  const reporter = module.default ?? module;
  if (typeof reporter === 'function')
    return Object.hasOwn(reporter.prototype ?? {}, 'constructor') ? Reflect.construct(reporter, []) : reporter;
  if (typeof Reflect.get(Object(reporter), 'write') === 'function') return reporter;
  throw ERR_INVALID_ARG_TYPE('Reporter', ['function', 'stream'], reporter);
}

export function customSink(specifier: string, write: (text: string) => unknown): Sink {
  const events = new Readable({ objectMode: true, read() {} });
  const drain = async (output: AsyncIterable<string>) => {
    for await (const text of output) write(text);
  };
  const ended = load(specifier)
    .then((reporter) => {
      const { promise, resolve, reject } = Promise.withResolvers<void>();
      Reflect.apply(pipeline, undefined, [
        events,
        reporter,
        drain,
        (error?: Error) => (error ? reject(error) : resolve()),
      ]);
      return promise;
    })
    .catch((error) => {
      process.stderr.write(`The test reporter ${specifier} failed: ${inspect(error)}\n`);
      process.exit(7);
    });
  return {
    write: (event) => void events.push(event),
    end() {
      events.push(null);
      return ended;
    },
  };
}
