// --check: compiles a program, and does not run it.

import { optionValue } from '../../core/library/options';
import { compile } from '../../native/es-module';
import { readSource } from '../../native/resolver';
import { Module } from './commonjs/module';
import { compileAs } from './commonjs/run';
import { fileFormat } from './resolving';
import { withoutTypes } from './syntax';

/** With no path, checks standard input. */
export function checkSyntax(path: string | undefined): void {
  const filename = path && Module._resolveFilename(path);
  const name = filename ?? '[stdin]';
  const given = filename ? fileFormat(filename) : optionValue('--input-type');
  const { source, format } = withoutTypes({ source: readSource(filename), format: given }, name);
  if (!compileAs(format, source, name, true)) compile(source, { name }, () => {});
}
