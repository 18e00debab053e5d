// V8's inspector comes without a header, so src/inspector/v8_interface.h declares it. A virtual function in the wrong
// slot would call another one.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');

const ROOT = path.join(__dirname, '../../..');
const LIBRARIES = path.join(ROOT, '.toolchain/env/lib');
const LIBRARY = path.join(
  LIBRARIES,
  fs.readdirSync(LIBRARIES).find((name) => /^libnode\.so\.\d+$/.test(name)),
);

// The library has no table for an abstract class, so each is compared with that of a class that implements it.
const TABLES = {
  StringBuffer: 'v8_inspector::(anonymous namespace)::StringBuffer16',
  V8InspectorSession: 'v8_inspector::V8InspectorSessionImpl',
  V8InspectorClient: 'node::inspector::NodeInspectorClient',
  Channel: 'node::inspector::(anonymous namespace)::ChannelImpl',
  V8Inspector: 'v8_inspector::V8InspectorImpl',
};

function output(tool, flags, filter) {
  const pipeline = `x86_64-conda-linux-gnu-${tool} ${flags} "$0" | ${filter}`;
  return execFileSync('sh', ['-c', pipeline, LIBRARY], { encoding: 'utf8', maxBuffer: 2 ** 28 }).split('\n');
}

/** A list of parameters, reduced to what decides how they are passed. */
function shapeOf(parameters) {
  let flat = parameters
    .replace(/\/\*.*?\*\//g, '')
    .replace(/void \(\*\)\(void\*\)|TimerCallback/, 'callback')
    .replace(/\bconst\b|\w+::/g, '');
  while (flat.includes('<')) flat = flat.replace(/<[^<>]*>/g, '');
  return flat.split(',').map((each) =>
    each
      .match(/\w+|[&*]/g)
      ?.filter((word, at) => at === 0 || /[&*]/.test(word))
      .join(''),
  );
}

function declaredSlots(header, name) {
  const body = header.match(new RegExp(`^class ${name} \\{[^]*?^\\};`, 'm'))[0];
  return [...body.matchAll(/virtual [^(]*?(~?\w+)\(([^)]*)\)/g)].flatMap(([, method, parameters]) =>
    method.startsWith('~') ? [{ method: '~' }, { method: '~' }] : { method, parameters },
  );
}

test("every virtual function of V8's inspector has the slot and the parameters that it has in the library", () => {
  const names = new Map();
  const tables = new Map();
  for (const line of output('nm', '--print-size', 'grep inspector | x86_64-conda-linux-gnu-c++filt')) {
    const [, address, size, name] = /^(\w{16}) (\w{16}) \w (.*)/.exec(line) ?? [];
    if (name?.startsWith('vtable for '))
      tables.set(
        name.slice(11),
        [address, size].map((hex) => Number(`0x${hex}`)),
      );
    else if (name) names.set(Number(`0x${address}`), name);
  }
  const pointers = new Map(
    output('readelf', '--relocs --wide', `awk '/RELATIVE/ { print $1, $4 }'`).map((line) =>
      line.split(' ').map((hex) => Number(`0x${hex}`)),
    ),
  );

  const header = fs.readFileSync(path.join(ROOT, 'src/inspector/v8_interface.h'), 'utf8');
  const withTables = [...header.matchAll(/virtual ~(\w+)/g)].map(([, name]) => name);
  assert.deepEqual(withTables, Object.keys(TABLES));
  for (const [name, implementation] of Object.entries(TABLES)) {
    const [address, size] = tables.get(implementation);
    const slots = declaredSlots(header, name);
    // V8 may call any slot of a class that gyre implements.
    if (name === 'V8InspectorClient') assert.equal(slots.length, size / 8 - 2);
    for (const [slot, { method, parameters }] of slots.entries()) {
      const real = names.get(pointers.get(address + 16 + 8 * slot)).replace('(anonymous namespace)', '');
      const [, realMethod, realParameters] = /(~?\w+)\((.*)\)/.exec(real);
      const where = `slot ${slot} of ${name} is ${real}`;
      // The linker has merged the channel's two flushing functions, whose names differ by a capital.
      assert.equal(realMethod.replace(/^~.*/, '~').toLowerCase(), method.toLowerCase(), where);
      if (parameters && !parameters.includes('overloaded'))
        assert.deepEqual(shapeOf(parameters), shapeOf(realParameters), where);
    }
  }
});
