import { ERR_NOT_IMPLEMENTED } from '../../internal/errors/common';
import { Transform } from '../../internal/stream/transform';
import type { TestEvent } from '../../internal/test/report';
import { dot } from '../../internal/test/reporters/dot';
import type { Format } from '../../internal/test/reporters/formats';
import { junit } from '../../internal/test/reporters/junit';
import { spec } from '../../internal/test/reporters/spec';
import { tap } from '../../internal/test/reporters/tap';
import { shouldColorize } from '../../internal/util/colorize';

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

/** Works with or without `new`, and as a stage of compose(). */
function SpecReporter(events?: AsyncIterable<TestEvent>) {
  if (events?.[Symbol.asyncIterator]) return asGenerator(spec)(events);
  const formatter = spec(shouldColorize(process.stdout));
  return new Transform({
    writableObjectMode: true,
    transform: (event, _encoding, done) => done(null, formatter.format(event as TestEvent)),
    flush: (done) => done(null, formatter.end()),
  });
}

function lcov(): never {
  throw ERR_NOT_IMPLEMENTED('Test coverage');
}

export default { dot: asGenerator(dot), junit: asGenerator(junit), spec: SpecReporter, tap: asGenerator(tap), lcov };
