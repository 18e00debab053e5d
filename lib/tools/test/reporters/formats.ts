import type { TestEvent } from '../report';
import { dot } from './dot';
import { junit } from './junit';
import { lcov } from './lcov';
import { spec } from './spec';
import { tap } from './tap';

/** Starts one report. Each method returns the text that comes next. */
export type Format = (colors: boolean) => { format(event: TestEvent): string; end(): string };

export const FORMATS = new Map<string, Format>(Object.entries({ dot, junit, lcov, spec, tap }));
