// The licence of everything in the package, from the conda and npm packages that it came in.

const fs = require('node:fs');
const path = require('node:path');
const { filesUnder, MANIFEST, ROOT, TOOLCHAIN, toolchainName } = require('./files.js');

const readJson = (...names) => JSON.parse(fs.readFileSync(path.join(...names), 'utf8'));

/** What tools/keep-licences kept. */
function keptTexts({ name, version, build }) {
  const folder = path.join(TOOLCHAIN, 'licences', `${name}-${version}-${build}`);
  if (fs.existsSync(folder)) return filesUnder(folder);
  throw new Error(`The licence of ${name} has gone with conda's cache. Remove .toolchain/env and run make again.`);
}

function condaComponents(libraries) {
  const folder = path.join(TOOLCHAIN, 'conda-meta');
  const records = fs.globSync('*.json', { cwd: folder }).map((name) => readJson(folder, name));
  const owned = Map.groupBy(libraries, (library) => {
    const owner = records.find(({ files }) => files.includes(toolchainName(library)));
    if (!owner) throw new Error(`No conda package owns ${library}`);
    return owner;
  });
  // GCC's libraries come with the exception to the GPL, but not with the GPL itself.
  const linker = records.find(({ name }) => name === 'binutils_impl_linux-64');
  const gpl = keptTexts(linker).filter(([name]) => name === 'COPYING3');

  return [...owned].map(([record, files]) => {
    const installed = record.files
      .filter((file) => file.startsWith('share/licenses/'))
      .map((file) => [path.basename(file), fs.readFileSync(path.join(TOOLCHAIN, file))]);
    const texts = [...keptTexts(record), ...installed, ...(record.license.startsWith('GPL-3.0') ? gpl : [])];
    const holds = files.map((file) => `lib/gyre/${path.basename(file)}`);
    return { ...record, origin: `conda-forge, build ${record.build}`, holds, texts };
  });
}

/** The packages that the build bundles into the executable, and what they depend on. */
function npmComponents() {
  const names = new Set(MANIFEST.config.builtIn);
  // A set's iterator goes on to what is added meanwhile.
  for (const name of names) {
    const { dependencies = {} } = readJson(ROOT, 'node_modules', name, 'package.json');
    for (const needed of Object.keys(dependencies)) names.add(needed);
  }
  return [...names]
    .map((name) => `node_modules/${name}`)
    .map((folder) => ({
      ...readJson(ROOT, folder, 'package.json'),
      origin: 'npm',
      holds: ['bin/gyre'],
      texts: filesUnder(path.join(ROOT, folder), (name) => /(^|\/)(licen[cs]e|notice|copying)[^/]*$/i.test(name)),
    }));
}

/** Pairs of a file's name and its contents. */
function gatherLicences(libraries) {
  const files = [['LICENSE', fs.readFileSync(path.join(ROOT, 'LICENSE'))]];
  const index = ["LICENSE is gyre's own. Each folder here has the terms of one component that comes with it."];
  const components = [...condaComponents(libraries), ...npmComponents()];
  for (const { name, version, license, origin, holds, texts } of components) {
    // "blessing" is SQLite's name for the public domain.
    if (texts.length === 0 && license !== 'blessing') throw new Error(`${name} came with no licence text`);
    files.push(...texts.map(([file, contents]) => [`${name}/${file}`, contents]));
    index.push([`${name} ${version} (${origin}): ${license}`, ...holds].join('\n  '));
  }
  return [...files, ['README', `${index.join('\n\n')}\n`]];
}

module.exports = { gatherLicences };
