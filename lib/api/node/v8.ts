import { promiseHooks } from '../../core/async/promise-hooks';
import { guardCalls } from '../../core/classes/callable';
import { ERR_CONSTRUCT_CALL_REQUIRED, ERR_INVALID_ARG_VALUE, ERR_NOT_IMPLEMENTED } from '../../core/errors/common';
import { defineError } from '../../core/errors/define';
import { inspectValue } from '../../core/errors/describe';
import { checkFunction, checkObject, checkOneOf, checkString } from '../../core/errors/validate';
import { warnExperimental } from '../../core/util/experimental';
import { GCProfiler, startCpuProfile, startHeapProfile } from '../../host/v8/profiles';
import * as wire from '../../host/v8/serializer';
import { getHeapSnapshot, setHeapSnapshotNearHeapLimit, writeHeapSnapshot } from '../../host/v8/snapshot';
import * as native from '../../native/heap';

const ERR_NOT_BUILDING_SNAPSHOT = defineError(
  'ERR_NOT_BUILDING_SNAPSHOT',
  Error,
  'Operation cannot be invoked when not building startup snapshot',
);

const needsNew = (name: string) =>
  ERR_CONSTRUCT_CALL_REQUIRED(`Class constructor ${name} cannot be invoked without 'new'`);

function setFlagsFromString(flags: unknown): void {
  checkString(flags, 'flags');
  native.setFlags(flags);
}

function isStringOneByteRepresentation(content: unknown): boolean {
  checkString(content, 'content');
  return native.isOneByte(content);
}

function getCppHeapStatistics(type: unknown = 'detailed'): object {
  checkOneOf(type, 'type', ['brief', 'detailed']);
  return { ...native.cppHeapFigures(type === 'detailed'), detail_level: type };
}

function queryObjects(ctor: unknown, options: unknown = {}): number | string[] {
  checkFunction(ctor, 'constructor');
  checkObject(options, 'options');
  const { format = 'count' } = options as { format?: unknown };
  if (format !== 'count' && format !== 'summary') throw ERR_INVALID_ARG_VALUE('options.format', format);
  warnExperimental('v8.queryObjects()');
  const objects = native.heirsOf(ctor.prototype);
  return format === 'count' ? objects.length : objects.map((object) => inspectValue(object, { depth: 0 }));
}

function needsSnapshotBuild(): never {
  throw ERR_NOT_BUILDING_SNAPSHOT();
}

// As in Node, these do nothing unless coverage is being collected.
function needsCoverage(): void {
  if (process.env.NODE_V8_COVERAGE) throw ERR_NOT_IMPLEMENTED('NODE_V8_COVERAGE');
}

export default {
  cachedDataVersionTag: native.cacheVersion,
  getHeapSnapshot,
  getHeapStatistics: () => Object.fromEntries(native.heapFigures()),
  getHeapSpaceStatistics: () =>
    native.spaceFigures().map(([name, figures]) => ({ space_name: name, ...Object.fromEntries(figures) })),
  getHeapCodeStatistics: () => Object.fromEntries(native.codeFigures()),
  getCppHeapStatistics,
  setFlagsFromString,
  Serializer: guardCalls(wire.Serializer, () => needsNew('Serializer')),
  Deserializer: guardCalls(wire.Deserializer, () => needsNew('Deserializer')),
  DefaultSerializer: wire.DefaultSerializer,
  DefaultDeserializer: wire.DefaultDeserializer,
  deserialize: wire.deserialize,
  takeCoverage: needsCoverage,
  stopCoverage: needsCoverage,
  serialize: wire.serialize,
  writeHeapSnapshot,
  promiseHooks,
  queryObjects,
  startupSnapshot: {
    addDeserializeCallback: needsSnapshotBuild,
    addSerializeCallback: needsSnapshotBuild,
    setDeserializeMainFunction: needsSnapshotBuild,
    isBuildingSnapshot: () => false,
  },
  setHeapSnapshotNearHeapLimit,
  setHeapProfileNearHeapLimit(): never {
    throw ERR_NOT_IMPLEMENTED('v8.setHeapProfileNearHeapLimit()');
  },
  GCProfiler,
  isStringOneByteRepresentation,
  startCpuProfile,
  startHeapProfile,
};
