// Checks the layers of lib/, as docs/architecture.md describes them.
// Usage: gyre tools/layers/main.js FOLDER

const fs = require('node:fs');
const path = require('node:path');
const { API } = require('typescript/async');
const { findImports } = require('./imports');
const { findFaults } = require('./rules');

async function main(folder) {
  const files = new Map(
    fs
      .globSync('**/*.ts', { cwd: folder })
      .sort()
      .map((name) => [name.replace(/(\.d)?\.ts$/, ''), path.join(folder, name)]),
  );
  if (files.size === 0) throw new Error(`There is no TypeScript in ${folder}`);
  const compiler = new API({ cwd: process.cwd() });
  const modules = new Map();
  for (const [id, file] of files) {
    const { sourceFile } = await compiler.createSourceFile(path.resolve(file), fs.readFileSync(file, 'utf8'));
    modules.set(id, findImports(sourceFile));
  }
  await compiler.close();

  for (const { id, line, problem } of findFaults(modules)) {
    console.error(`${files.get(id)}:${line}: ${problem}`);
    process.exitCode = 1;
  }
}

main(process.argv[2]);
