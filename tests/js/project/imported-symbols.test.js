// V8 comes in a library that also holds Node. gyre must take nothing of Node from it.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { test } = require('node:test');

const ALLOWED = /^((vtable|typeinfo|typeinfo name) for )?(v8::|v8_inspector::|cppgc::|simdutf::|ada_)/;

function lines(program, args, options) {
  return execFileSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 28, ...options })
    .trim()
    .split('\n');
}

function symbols(file, kind) {
  const listed = lines('x86_64-conda-linux-gnu-nm', ['--dynamic', kind, '--format=just-symbols', file]);
  return new Set(listed.map((symbol) => symbol.split('@')[0]));
}

/** In the order in which the dynamic linker searches them. */
function libraries() {
  const listed = lines(process.execPath, [], { env: { ...process.env, LD_TRACE_LOADED_OBJECTS: '1' } });
  return listed.flatMap((line) => line.match(/(?<= => ).*(?= \(0x)/) ?? []);
}

test("only V8, cppgc, simdutf and ada come from V8's library", () => {
  const all = libraries();
  const position = all.findIndex((library) => /\/libnode\.so[.\d]*$/.test(library));
  assert.notEqual(position, -1);

  // Data that the executable imports is copied into it, and so is not listed as undefined.
  const copied = lines('x86_64-conda-linux-gnu-readelf', ['--relocs', '--wide', process.execPath]).flatMap(
    (line) => line.match(/(?<=R_X86_64_COPY +\w+ )[^@ ]+/) ?? [],
  );
  let taken = symbols(process.execPath, '--undefined-only').union(new Set(copied));
  for (const earlier of all.slice(0, position)) taken = taken.difference(symbols(earlier, '--defined-only'));
  taken = taken.intersection(symbols(all[position], '--defined-only'));

  const names = lines('x86_64-conda-linux-gnu-c++filt', ['--no-params'], { input: [...taken].join('\n') });
  assert.ok(names.includes('v8::Isolate::GetCurrentContext'));
  assert.deepEqual(
    names.filter((name) => !ALLOWED.test(name)),
    [],
  );
});

test("V8's library is loaded with its own functions already bound, and its variables not", () => {
  const library = libraries().find((each) => /\/libnode\.so[.\d]*$/.test(each));
  const defined = lines('x86_64-conda-linux-gnu-nm', ['--dynamic', '--defined-only', library]);
  const kinds = new Map(defined.map((line) => line.split(' ').slice(1).reverse()));
  const byName = lines('x86_64-conda-linux-gnu-readelf', ['--relocs', '--wide', library]).flatMap(
    (line) => line.match(/(?<=R_X86_64_(?:GLOB_DAT|64) +\w+ )[^@ ]+/) ?? [],
  );
  const lookedUp = new Set(byName.map((name) => kinds.get(name)));
  assert.equal(lookedUp.has('T'), false);
  assert.equal(lookedUp.has('B'), true);
});

test("gyre exports every Node-API name of V8's library, so that no addon binds there", () => {
  const library = libraries().find((each) => /\/libnode\.so[.\d]*$/.test(each));
  const nodeApi = (file) =>
    [...symbols(file, '--defined-only')].filter((name) => /^(napi|node_api)_/.test(name)).sort();
  assert.ok(nodeApi(library).includes('napi_create_object'));
  assert.deepEqual(nodeApi(process.execPath), nodeApi(library));
});

// The official Node exports these libraries, or loads them, so addons are built to expect them.
const SHARED_WITH_ADDONS =
  /^lib(uv|crypto|ssl|z|zstd|brotli\w+|cares|nghttp2|icu\w+|simdjson|stdc\+\+|gcc_s|c|m|dl|rt|pthread|asan|ubsan)\.so/;
const ALSO_IN_NODE = [
  // Node's own code, and the libraries in it that the official build exports too.
  /^(napi_|node|v8dbg_|V8_|ada_|llhttp_|merve_|_register_|__DumpBacktrace|_Z\d+(_register_|V8_|get_instance)|_Z\w*napi_env__)/,
  /^_Z\w*?(2v8|6v8impl|12v8_inspector|8v8_crdtp|5crdtp|5cppgc|4heap|4node|7ncrypto|6nbytes|5lexer|3ada|7simdutf|8simdjson)/,
  // What any library may define: the standard templates, the linker's marks and the names of versions.
  /^(_Z[A-Z]*(S[a-z]|9__gnu_cxx)|_init$|_fini$|ZLIB_NG_|FAIL$)/,
];

test("no library but those that Node exports can take the place of an addon's own", () => {
  const others = libraries().filter((file) => !SHARED_WITH_ADDONS.test(path.basename(file)));
  assert.ok(others.length > 3);
  for (const file of others) {
    const name = path.basename(file);
    assert.match(name, /^(own|libnode\.)/);
    const original = path.join(__dirname, '../../../.toolchain/env/lib', name.replace(/^own/, 'lib'));
    const kept = symbols(file, '--defined-only').intersection(symbols(original, '--defined-only'));
    assert.deepEqual(
      [...kept].filter((symbol) => !ALSO_IN_NODE.some((pattern) => pattern.test(symbol))),
      [],
      name,
    );
  }
});
