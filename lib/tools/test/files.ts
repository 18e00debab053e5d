// Finds the test files of a run.

import { posix as path } from '../../core/path/posix';
import { fs } from '../../io/fs/public';

export interface Shard {
  index: number;
  total: number;
}

export function defaultPatterns(): string[] {
  const extensions = process.features.typescript ? 'js,cjs,mjs,ts,cts,mts' : 'js,cjs,mjs';
  return ['test', 'test/**/*', 'test-*', '*[._-]test'].map((name) => `**/${name}.{${extensions}}`);
}

export function findTestFiles(patterns: readonly string[], cwd: string): string[] {
  const stat = (name: string) => fs.statSync(path.resolve(cwd, name), { throwIfNoEntry: false });
  const isFile = (name: string) => stat(name)?.isFile();
  const exclude = (name: unknown) => path.basename(`${name}`) === 'node_modules';
  const found = (patterns.length > 0 ? patterns : defaultPatterns()).flatMap((pattern) => {
    // The name of a file or folder may contain the syntax of a glob.
    if (isFile(pattern)) return [pattern];
    if (!stat(pattern)?.isDirectory()) return fs.globSync(pattern, { cwd, exclude }) as string[];
    return findTestFiles([], path.resolve(cwd, pattern)).map((name) => path.join(pattern, name));
  });
  return [...new Set(found)].filter(isFile).sort();
}

export function takeShard(files: string[], { index, total }: Shard = { index: 1, total: 1 }): string[] {
  return files.filter((_, position) => position % total === index - 1);
}
