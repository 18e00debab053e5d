// Checks the user's checkouts of the suites, and installs what their tests load.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const readManifest = (folder) => JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));

/** Throws, with the commands that would mend it, unless each suite is in its folder and at its commit. */
function checkCheckouts(root, suites) {
  const commands = [];
  for (const [name, { source }] of suites) {
    const [repository, commit] = source.split(' ');
    const folder = path.join(root, name);
    const isCloned = fs.existsSync(path.join(folder, '.git'));
    if (!isCloned) commands.push(`git clone https://github.com/${repository} ${name}`);
    else if (execFileSync('git', ['rev-parse', 'HEAD'], { cwd: folder, encoding: 'utf8' }).startsWith(commit)) continue;
    commands.push(`git -C ${name} checkout ${commit}`);
  }
  if (commands.length > 0) throw new Error(`# Run these in ${root}:\n${commands.join('\n')}`);
}

/** Gives `folder` a node_modules with just these dependencies, without running their install scripts. */
function install(folder, dependencies) {
  const modules = path.join(folder, 'node_modules');
  const manifest = JSON.stringify({ dependencies });
  const stamp = path.join(modules, '.installed');
  if (Object.keys(dependencies).length === 0) return;
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === manifest) return;
  // Elsewhere, because in the checkout npm would also install its linters and browsers.
  using scratch = fs.mkdtempDisposableSync(path.join(folder, '.install-'));
  fs.writeFileSync(path.join(scratch.path, 'package.json'), manifest);
  const flags = '--ignore-scripts --legacy-peer-deps --no-package-lock --no-audit --no-fund --loglevel=error';
  execFileSync('npm', ['install', ...flags.split(' ')], { cwd: scratch.path, stdio: ['ignore', 'ignore', 'inherit'] });
  fs.rmSync(modules, { recursive: true, force: true });
  fs.renameSync(path.join(scratch.path, 'node_modules'), modules);
  fs.writeFileSync(stamp, manifest);
}

/** Installs a package's dependencies, and the devDependencies that `needs` names. Returns its version. */
function prepare(folder, needs) {
  const { version, dependencies, devDependencies } = readManifest(folder);
  const needed = (needs?.split(' ') ?? []).map((name) => [name, devDependencies[name] ?? dependencies[name]]);
  install(folder, { ...dependencies, ...Object.fromEntries(needed) });
  return version;
}

module.exports = { checkCheckouts, install, prepare };
