// Connects the reporters named on the command line to their destinations.

import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { lazy } from '../../core/library/lazy';
import { optionValues } from '../../core/library/options';
import { afterImmediates } from '../../core/loop/immediates';
import { shouldColorize } from '../../core/util/colorize';
import { fs } from '../../io/fs/public';
import type { Sink } from './report';
import { FORMATS, type Format } from './reporters/formats';

const custom = lazy(() => require(import('./reporters/custom')));

interface Destination {
  write(text: string): unknown;
  colors: boolean;
}

function open(name: string): Destination {
  if (name === 'stdout' || name === 'stderr') {
    const stream = process[name];
    // Bound now, since a test may mock it.
    return { write: stream.write.bind(stream), colors: shouldColorize(stream) };
  }
  const { openSync, writeFileSync } = fs;
  const fd = openSync(name, 'w');
  return { write: (text) => writeFileSync(fd, text), colors: false };
}

/** It needs no turn of the loop, so the report is whole even when a test calls process.exit(). */
function builtInSink(format: Format, { write, colors }: Destination): Sink {
  let formatter = format(colors);
  let pending = '';
  const flush = () => {
    if (pending) write(pending);
    pending = '';
  };
  return {
    write(event) {
      if (!pending) afterImmediates(flush);
      pending += formatter.format(event);
      if (event.type !== 'test:watch:drained') return;
      // Each round of watch mode is a whole report.
      pending += formatter.end();
      formatter = format(colors);
    },
    end() {
      pending += formatter.end();
      flush();
      return undefined;
    },
  };
}

export function reportersFromFlags(): Sink {
  const names = optionValues('--test-reporter');
  const destinations = optionValues('--test-reporter-destination');
  if (names.length === 0 && destinations.length === 0) names.push('spec');
  if (names.length === 1 && destinations.length === 0) destinations.push('stdout');
  if (names.length !== destinations.length)
    throw ERR_INVALID_ARG_VALUE(
      '--test-reporter',
      names,
      "must match the number of specified '--test-reporter-destination'",
    );
  const sinks = names.map((name, index) => {
    const destination = open(destinations[index]);
    const format = FORMATS.get(name);
    return format ? builtInSink(format, destination) : custom().customSink(name, destination.write);
  });
  return {
    write(event) {
      for (const sink of sinks) sink.write(event);
    },
    async end() {
      await Promise.all(sinks.map((sink) => sink.end()));
    },
  };
}
