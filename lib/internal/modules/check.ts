// --check: compiles a program, and does not run it.

import { compile } from '../../native/es-module';
import { formatOf, readSource } from '../../native/resolver';
import { optionValue } from '../options';
import { Module } from './commonjs/module';
import { resolving } from './resolving';
import { compileCommonJs, compileUnlessModule } from './syntax';

/** With no path, checks standard input. */
export function checkSyntax(path: string | undefined): void {
  const filename = path && Module._resolveFilename(path);
  const format = filename ? resolving(() => formatOf(filename)) : optionValue('--input-type');
  const source = readSource(filename);
  const name = filename ?? '[stdin]';
  if (format === 'commonjs') compileCommonJs(source, name);
  else if (format === 'module' || !compileUnlessModule(source, name)) compile(source, { name }, () => {});
}
