// The shared libraries that gyre takes along, and the paths into the toolchain that must not go with them.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { TOOLCHAIN, toolchainName } = require('./files.js');

/** Only root can make this, whereas anyone might own the builder's path on another machine. */
const OPENSSL_PREFIX = '/etc/gyre';

const binutil = (name) => path.join(TOOLCHAIN, `bin/x86_64-conda-linux-gnu-${name}`);

/** The files that the dynamic linker loads for gyre, less glibc's, which the toolchain does not supply. */
function findLibraries() {
  const listed = execFileSync(process.execPath, { env: { LD_TRACE_LOADED_OBJECTS: '1' }, encoding: 'utf8' });
  const files = listed.match(/(?<= => ).*(?= \(0x)/g);
  return files.filter((file) => fs.existsSync(path.join(TOOLCHAIN, toolchainName(file))));
}

/** Replaces text inside C strings, and pads each with NULs, so that nothing in the file moves. */
function replaceInStrings(bytes, from, to) {
  if (Buffer.byteLength(to) > Buffer.byteLength(from)) throw new Error(`No room for ${to} in place of ${from}`);
  for (let start = bytes.indexOf(from); start !== -1; start = bytes.indexOf(from, start + 1)) {
    const tail = bytes.subarray(start, bytes.indexOf(0, start));
    const replaced = tail.toString().replaceAll(from, to);
    tail.fill(0).write(replaced);
  }
  return bytes;
}

/** conda writes its prefix into OpenSSL, which looks there for its configuration, modules and certificates. */
function relocateLibrary(bytes) {
  const start = bytes.indexOf('OPENSSLDIR: "');
  if (start === -1) return bytes;
  const [, prefix] = /"(.*)\/ssl"/.exec(bytes.subarray(start, bytes.indexOf(0, start)).toString());
  return replaceInStrings(bytes, prefix, OPENSSL_PREFIX);
}

function relocateExecutable(file) {
  const dynamic = execFileSync(binutil('readelf'), ['--dynamic', file], { encoding: 'utf8' });
  const [, searchPath] = /\(RUNPATH\).*?\[(.*)\]/.exec(dynamic);
  return replaceInStrings(fs.readFileSync(file), searchPath, '$ORIGIN/../lib/gyre');
}

/** Removes what only debuggers read. Addons and native stack traces use the dynamic symbols, which stay. */
function strip(files) {
  execFileSync(binutil('strip'), ['--strip-all', '--remove-section=.comment', ...files], { stdio: 'inherit' });
}

module.exports = { findLibraries, relocateExecutable, relocateLibrary, strip };
