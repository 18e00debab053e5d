import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { defineError } from '../../core/errors/define';
import {
  checkArray,
  checkBoolean,
  checkFunction,
  checkInt32,
  checkObject,
  checkString,
} from '../../core/errors/validate';
import { warnExperimental } from '../../core/util/experimental';
import { fs } from '../../io/fs/public';
import { errorNumber, Memory } from './abi';
import { Descriptors, describe } from './descriptors';
import { fileCalls } from './files';
import { systemCalls } from './system';

declare const WebAssembly: { Memory: { prototype: object } };

const notStarted = defineError('ERR_WASI_NOT_STARTED', Error, 'wasi.start() has not been called');
const alreadyStarted = defineError('ERR_WASI_ALREADY_STARTED', Error, 'WASI instance has already started');
const notMemory = defineError(
  'ERR_INVALID_ARG_TYPE',
  TypeError,
  '"instance.exports.memory" property must be a WebAssembly.Memory object',
);

const NAMESPACES = new Map([
  ['unstable', 'wasi_unstable'],
  ['preview1', 'wasi_snapshot_preview1'],
]);
/** Thrown through the module by proc_exit(). */
const EXIT = Symbol('exit');

/** Asks the getter, since the memory may be of another context. */
function checkMemory(memory: unknown): asserts memory is { buffer: ArrayBufferLike } {
  try {
    Reflect.get(WebAssembly.Memory.prototype, 'buffer', memory);
  } catch {
    throw notMemory();
  }
}

function exportsOf(instance: unknown): Record<string, unknown> {
  checkObject(instance, 'instance');
  const { exports } = instance as { exports: unknown };
  checkObject(exports, 'instance.exports');
  return exports as Record<string, unknown>;
}

function checkAbsent(exports: Record<string, unknown>, name: string): void {
  if (exports[name] !== undefined) throw ERR_INVALID_ARG_TYPE(`instance.exports.${name}`, 'undefined', exports[name]);
}

export class WASI {
  readonly wasiImport: Record<string, (...args: unknown[]) => number> = {};
  readonly #namespace: string;
  #memory: Memory | undefined;
  #status = 0;

  constructor(options: unknown = {}) {
    warnExperimental('WASI');
    checkObject(options, 'options');
    const given = options as Record<string, unknown>;
    const { version, args = [], env = {}, preopens = {}, returnOnExit = true } = given;
    checkString(version, 'options.version');
    const namespace = NAMESPACES.get(version);
    if (!namespace) throw ERR_INVALID_ARG_VALUE('options.version', version, 'unsupported WASI version');
    this.#namespace = namespace;
    checkArray(args, 'options.args');
    checkObject(env, 'options.env');
    checkObject(preopens, 'options.preopens');
    checkBoolean(returnOnExit, 'options.returnOnExit');

    const files = new Descriptors();
    for (const [byDefault, name] of ['stdin', 'stdout', 'stderr'].entries()) {
      const fd = given[name] === undefined ? byDefault : given[name];
      checkInt32(fd, `options.${name}`, 0);
      files.add(describe(fd, 0));
    }
    for (const [name, folder] of Object.entries(preopens)) {
      const path = fs.realpathSync(`${folder}`) as string;
      files.add(describe(fs.openSync(path, 'r'), 0, path, name));
    }

    const memory = () => this.#memory as Memory;
    const environment = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));
    const exit = (status: number) => {
      if (!returnOnExit) process.exit(status);
      this.#status = status;
      throw EXIT;
    };
    const system = systemCalls(files, memory, args.map(String), environment);
    for (const [name, call] of Object.entries({ ...fileCalls(files, memory), ...system, proc_exit: exit }))
      this.wasiImport[name] = (...values) => this.#call(call, values);
  }

  #call(call: (...args: never[]) => unknown, values: unknown[]): number {
    if (!this.#memory) throw notStarted();
    try {
      // WebAssembly passes its 32-bit integers as signed.
      Reflect.apply(
        call,
        undefined,
        values.map((value) => (typeof value === 'number' ? value >>> 0 : value)),
      );
      return 0;
    } catch (thrown) {
      const number = errorNumber(thrown);
      if (number === undefined) throw thrown;
      return number;
    }
  }

  getImportObject(): object {
    return { [this.#namespace]: this.wasiImport };
  }

  finalizeBindings(instance: unknown, options: { memory?: unknown } = {}): void {
    if (this.#memory) throw alreadyStarted();
    const exports = exportsOf(instance);
    const { memory = exports.memory } = options;
    checkMemory(memory);
    this.#memory = new Memory(memory);
  }

  start(instance: unknown): number {
    this.finalizeBindings(instance);
    const exports = exportsOf(instance);
    const { _start: run } = exports;
    checkFunction(run, 'instance.exports._start');
    checkAbsent(exports, '_initialize');
    try {
      run();
    } catch (thrown) {
      if (thrown !== EXIT) throw thrown;
    }
    return this.#status;
  }

  initialize(instance: unknown): void {
    this.finalizeBindings(instance);
    const exports = exportsOf(instance);
    checkAbsent(exports, '_start');
    const { _initialize: run } = exports;
    if (run === undefined) return;
    checkFunction(run, 'instance.exports._initialize');
    run();
  }
}
