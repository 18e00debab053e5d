// The object that scripts get as node:test/reporters.

import { shouldColorize } from '../../../core/util/colorize';
import { Transform } from '../../../streams/node/transform';
import type { TestEvent } from '../report';
import { dot } from './dot';
import type { Format } from './formats';
import { junit } from './junit';
import { lcov } from './lcov';
import { spec } from './spec';
import { tap } from './tap';

function asGenerator(format: Format) {
  return async function* reporter(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
    const formatter = format(shouldColorize(process.stdout));
    for await (const event of events) {
      const text = formatter.format(event);
      if (text) yield text;
    }
    yield formatter.end();
  };
}

/** Makes a reporter that works with or without `new`, and as a stage of compose(). */
function asStream(format: Format) {
  return function Reporter(events?: AsyncIterable<TestEvent>) {
    if (events?.[Symbol.asyncIterator]) return asGenerator(format)(events);
    const formatter = format(shouldColorize(process.stdout));
    return new Transform({
      writableObjectMode: true,
      transform: (event, _encoding, done) => done(null, formatter.format(event as TestEvent)),
      flush: (done) => done(null, formatter.end()),
    });
  };
}

export const reporters = {
  dot: asGenerator(dot),
  junit: asGenerator(junit),
  spec: asStream(spec),
  tap: asGenerator(tap),
  lcov: asStream(lcov),
};
