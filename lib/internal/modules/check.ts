// --check: compiles a program, and does not run it.

import { compile } from '../../native/es-module';
import { formatOf, readSource } from '../../native/resolver';
import { optionValue } from '../options';
import { Module } from './commonjs/module';
import { compileAs } from './commonjs/run';
import { resolving } from './resolving';

/** With no path, checks standard input. */
export function checkSyntax(path: string | undefined): void {
  const filename = path && Module._resolveFilename(path);
  const format = filename ? resolving(() => formatOf(filename)) : optionValue('--input-type');
  const source = readSource(filename);
  const name = filename ?? '[stdin]';
  if (!compileAs(format, source, name, true)) compile(source, { name }, () => {});
}
