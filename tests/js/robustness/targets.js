// What is called. A target is { name, call(draw, argumentCount, round), isAwaited }.

const { doomed, sabotage, shrinking } = require('./values.js');

const drawList = (draw, count) => Array.from({ length: count }, draw);

function* membersOf(object) {
  for (const key of Reflect.ownKeys(object)) {
    const { value, get, set } = Object.getOwnPropertyDescriptor(object, key);
    for (const member of [value, get, set]) if (typeof member === 'function') yield [String(key), member];
  }
}

/** The functions of a module, with and without `new`. */
function* functions(label, object, leftOut = []) {
  for (const name of Object.keys(object)) {
    if (leftOut.includes(name) || typeof object[name] !== 'function') continue;
    const call = (draw, count) =>
      /^[A-Z]/.test(name) ? new object[name](...drawList(draw, count)) : object[name](...drawList(draw, count));
    yield { name: `${label}.${name}`, call };
  }
}

/** The methods and accessors of what `make` returns, now and then on something else. */
function* methods(label, make, depth = 1) {
  let prototype = make();
  for (let level = 0; level < depth; level++) {
    prototype = Object.getPrototypeOf(prototype);
    for (const [name, method] of membersOf(prototype)) {
      if (name === 'constructor') continue;
      const call = (draw, count, round) => method.apply(round % 5 === 4 ? draw() : make(round), drawList(draw, count));
      yield { name: `${label}#${name}`, call };
    }
  }
}

/** Some of the objects are closed already, and the rest are closed by a getter. */
function closing(make, close) {
  return (round) => {
    const object = make();
    if (round % 7 === 6) close(object);
    else sabotage.add(() => close(object));
    return object;
  };
}

module.exports = {
  *buffer() {
    const { StringDecoder } = require('node:string_decoder');
    yield* functions('buffer', require('node:buffer'));
    yield* functions('Buffer', Buffer);
    yield* methods('Buffer', (round = 0) => [doomed, shrinking, Buffer.alloc][round % 3](4096));
    yield* functions('string_decoder', { StringDecoder });
    for (const encoding of ['utf8', 'utf16le', 'base64']) yield* methods(encoding, () => new StringDecoder(encoding));
  },

  *util() {
    const util = require('node:util');
    yield* functions('util', util, ['setTraceSigInt']);
    yield* functions('util.types', util.types);
    yield* methods('TextEncoder', () => new TextEncoder());
    for (const label of ['utf-8', 'utf-16be', 'koi8-r', 'gbk']) yield* methods(label, () => new TextDecoder(label));
    yield* methods('MIMEType', () => new util.MIMEType('text/plain;a=b'));
    yield* methods('MIMEParams', () => new util.MIMEType('text/plain;a=b').params);
  },

  *url() {
    const url = require('node:url');
    const path = require('node:path');
    yield* functions('url', url);
    yield* functions('URL', URL);
    yield* methods('URL', () => new URL('http://a:b@localhost:1/p?q=1#f'));
    yield* methods('URLSearchParams', () => new URL('http://localhost/?a=1&b=2').searchParams);
    yield* methods('Url', () => url.parse('http://localhost/p?q=1'));
    yield* functions('querystring', require('node:querystring'));
    yield* functions('posix', path.posix);
    yield* functions('win32', path.win32);
  },

  *zlib() {
    const zlib = require('node:zlib');
    yield* functions('zlib', zlib);
    for (const name of Object.keys(zlib).filter((key) => key.endsWith('Sync'))) {
      yield { name: `zlib.${name} of bytes`, call: (draw) => zlib[name](draw.bytes(), draw()) };
    }
    for (const name of ['Gzip', 'Inflate', 'BrotliDecompress', 'ZstdCompress']) {
      const busy = () => {
        const stream = new zlib[name]().on('error', () => {}).resume();
        stream.write(doomed(4096));
        return stream;
      };
      const make = closing(busy, (stream) => stream.close());
      for (const method of ['write', 'end', 'flush', 'params', 'reset', 'close', '_processChunk']) {
        yield {
          name: `${name}#${method}`,
          call: (draw, count, round) => make(round)[method](...drawList(draw, count)),
        };
      }
    }
  },

  *sqlite() {
    const { DatabaseSync } = require('node:sqlite');
    const open = closing(
      () => new DatabaseSync(':memory:'),
      (database) => database[Symbol.dispose](),
    );
    const answering = (answer) => {
      const database = open();
      database.function('answer', answer);
      return database.prepare('SELECT answer()');
    };
    yield* methods('DatabaseSync', open);
    yield* methods('StatementSync', () => open().prepare('SELECT ?, $a, ?'));
    yield* methods('Session', () => open().createSession());
    yield* methods('SQLTagStore', () => open().createTagStore());
    yield { name: 'DatabaseSync with options', call: (draw) => new DatabaseSync(':memory:', draw()) };
    yield { name: "a function's result", call: (draw) => answering(() => draw()).get() };
  },

  *vm() {
    const vm = require('node:vm');
    yield* functions('vm', vm, ['measureMemory']);
    yield* methods('Script', () => new vm.Script('1'));
    yield { name: 'Script with options', call: (draw) => new vm.Script('1', draw()).runInThisContext(draw()) };
    yield { name: 'Script with a cache', call: (draw) => new vm.Script('1', { cachedData: draw.bytes() }) };
    yield { name: 'compileFunction', call: (draw) => vm.compileFunction('1', [], draw()) };
  },

  *v8() {
    const v8 = require('node:v8');
    // The others write files, change flags or walk the heap.
    const { serialize, deserialize, Serializer, Deserializer, DefaultDeserializer, isStringOneByteRepresentation } = v8;
    yield* functions('v8', {
      serialize,
      deserialize,
      Deserializer,
      DefaultDeserializer,
      isStringOneByteRepresentation,
    });
    yield* functions('v8.promiseHooks', v8.promiseHooks);
    yield* methods('Serializer', () => new Serializer());
    yield* methods('Deserializer', (round) => new Deserializer(round % 2 ? doomed(4096) : serialize([1, 'a'])));
  },

  *perf_hooks() {
    const hooks = require('node:perf_hooks');
    yield* functions('perf_hooks', hooks);
    yield* methods('performance', () => performance);
    yield* methods('Histogram', () => hooks.createHistogram(), 2);
    yield* methods('PerformanceObserver', () => new PerformanceObserver(() => {}));
    yield* methods('PerformanceMark', () => new PerformanceMark('mark'), 2);
  },

  *hashes() {
    const { createHash, createHmac, hash, timingSafeEqual } = require('node:crypto');
    const digest = (object) => object.digest();
    yield* functions('crypto', { createHash, createHmac, hash, timingSafeEqual });
    yield { name: 'hash of bytes', call: (draw) => hash('shake128', draw.bytes(), draw()) };
    yield { name: 'Hash with options', call: (draw) => createHash('shake128', draw()).update(draw.bytes()).digest() };
    yield { name: 'Hmac with a key', call: (draw) => createHmac('sha256', draw(), draw()).digest(draw()) };
    yield* methods(
      'Hash',
      closing(() => createHash('sha256'), digest),
    );
    yield* methods(
      'Hmac',
      closing(() => createHmac('sha256', 'key'), digest),
    );
  },

  // A path or a descriptor is never drawn: it could name something outside the working folder.
  *fs() {
    const fs = require('node:fs');
    const byPath =
      'access appendFile lstat mkdir mkdtemp readdir readFile readlink realpath stat statfs truncate writeFile';
    const byDescriptor = 'appendFile fstat ftruncate futimes read readFile readv write writeFile writev';
    const forms = {
      sync: (name, args) => fs[`${name}Sync`](...args),
      callback: (name, args) => new Promise((done) => fs[name](...args.map(notAFunction), done)),
      promise: (name, args) => fs.promises[name](...args),
    };
    // A drawn function would be taken for the callback, and the call could not be waited for.
    const notAFunction = (value) => (typeof value === 'function' ? null : value);
    const freshFile = () => {
      fs.rmSync('file', { force: true });
      fs.writeFileSync('file', 'contents');
      return 'file';
    };
    const tail = (draw, count, round) => (round % 2 ? [draw.bytes()] : []).concat(drawList(draw, count));

    for (const [form, invoke] of Object.entries(forms)) {
      for (const name of byPath.split(' ')) {
        const path = () => (/dir/.test(name) ? 'folder' : freshFile());
        yield {
          name: `${name}, ${form}`,
          call: (draw, ...rest) => invoke(name, [path(), ...tail(draw, ...rest)]),
          isAwaited: true,
        };
      }
      for (const name of byDescriptor.split(' ')) {
        async function call(draw, ...rest) {
          const handle = await fs.promises.open(freshFile(), 'r+');
          try {
            if (form !== 'promise') return await invoke(name, [handle.fd, ...tail(draw, ...rest)]);
            sabotage.add(() => handle.close());
            return await handle[name.replace(/^f/, '')](...tail(draw, ...rest));
          } finally {
            await handle.close();
          }
        }
        yield { name: `${name} of a descriptor, ${form}`, call, isAwaited: true };
      }
    }
    const openFolder = () => fs.opendirSync('.');
    yield* methods(
      'Dir',
      closing(openFolder, (folder) => folder.closeSync()),
    );
    yield* methods('Stats', () => fs.statSync('.'));
  },
};
