// What may import what in lib/. A module's id is its path in lib/, without the extension.

const { isBuiltin } = require('node:module');
const path = require('node:path');

/** From the bottom up. */
const ROOMS = ['native', 'core', 'streams', 'io', 'protocols', 'host', 'tools', 'compat', 'api', 'boot'];

// The loader gives any module by its id, and so is a way round the rooms.
const LOADER = 'core/library/loader';
const LOADER_USERS = [
  'boot/boot',
  // require('fs') in a script.
  'host/modules/builtins',
  // A message names the module that can unpack it.
  'core/classes/codecs',
];

const roomOf = (id) => id.split('/')[0];
const areaOf = (id) => id.split('/', 2).join('/');
const targetOf = (id, specifier) => path.posix.join(path.posix.dirname(id), specifier);

function placeFault(id) {
  if (!id.includes('/') || !ROOMS.includes(roomOf(id))) return `is in none of the rooms: ${ROOMS.join(', ')}`;
}

function importFault(id, { specifier, when }) {
  if (specifier === undefined) return "hides what it loads: write require(import('./path'))";
  if (!specifier.startsWith('.')) {
    const isPublic = isBuiltin(specifier) || /^(node|gyre):/.test(specifier);
    return isPublic && when !== 'never' ? `loads the public module ${specifier}: import from its area` : undefined;
  }
  const target = targetOf(id, specifier);
  if (target === LOADER && !LOADER_USERS.includes(id)) return 'imports the loader, which can load from any room';
  if (ROOMS.indexOf(roomOf(target)) > ROOMS.indexOf(roomOf(id)))
    return `imports ${target}, but ${roomOf(target)} is above ${roomOf(id)}`;
}

/** `modules` maps each id to its imports. Returns `{ id, line, problem }` for each fault. */
function findFaults(modules) {
  const faults = [];
  for (const [id, imports] of modules) {
    const misplaced = placeFault(id);
    if (misplaced) faults.push({ id, line: 1, problem: misplaced });
    else faults.push(...imports.map((each) => ({ id, line: each.line, problem: importFault(id, each) })));
  }
  return [...faults.filter(({ problem }) => problem), ...findCycles(modules)];
}

/** The areas of a room must load in some order. Lazy imports and types do not count. */
function findCycles(modules) {
  const edges = new Map();
  for (const [id, imports] of modules) {
    if (['native', 'boot'].includes(roomOf(id))) continue;
    for (const { specifier, when, line } of imports) {
      if (when !== 'load' || !specifier.startsWith('.')) continue;
      const area = areaOf(targetOf(id, specifier));
      if (area !== areaOf(id) && roomOf(area) === roomOf(id))
        edges.set(areaOf(id), (edges.get(areaOf(id)) ?? new Map()).set(area, { id, line }));
    }
  }

  const faults = [];
  const finished = new Set();
  function walk(trail) {
    const here = trail.at(-1);
    if (finished.has(here)) return;
    for (const [next, place] of edges.get(here) ?? []) {
      if (!trail.includes(next)) walk([...trail, next]);
      else
        faults.push({
          ...place,
          problem: `closes a cycle: ${[...trail.slice(trail.indexOf(next)), next].join(' > ')}`,
        });
    }
    finished.add(here);
  }
  for (const area of edges.keys()) walk([area]);
  return faults;
}

module.exports = { findFaults };
