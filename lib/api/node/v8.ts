import { promiseHooks } from '../../core/async/promise-hooks';
import { guardCalls } from '../../core/classes/callable';
import { ERR_CONSTRUCT_CALL_REQUIRED, ERR_NOT_IMPLEMENTED } from '../../core/errors/common';
import { defineError } from '../../core/errors/define';
import * as wire from '../../core/messaging/serializer';
import {
  getCppHeapStatistics,
  getHeapCodeStatistics,
  getHeapSpaceStatistics,
  getHeapStatistics,
  isStringOneByteRepresentation,
  queryObjects,
  setFlagsFromString,
} from '../../host/v8/heap';
import { GCProfiler, startCpuProfile, startHeapProfile } from '../../host/v8/profiles';
import { getHeapSnapshot, setHeapSnapshotNearHeapLimit, writeHeapSnapshot } from '../../host/v8/snapshot';
import * as native from '../../native/heap';
import { stopCoverage, takeCoverage } from '../../native/inspector';

const ERR_NOT_BUILDING_SNAPSHOT = defineError(
  'ERR_NOT_BUILDING_SNAPSHOT',
  Error,
  'Operation cannot be invoked when not building startup snapshot',
);

const needsNew = (name: string) =>
  ERR_CONSTRUCT_CALL_REQUIRED(`Class constructor ${name} cannot be invoked without 'new'`);

function needsSnapshotBuild(): never {
  throw ERR_NOT_BUILDING_SNAPSHOT();
}

export default {
  cachedDataVersionTag: native.cacheVersion,
  getHeapSnapshot,
  getHeapStatistics,
  getHeapSpaceStatistics,
  getHeapCodeStatistics,
  getCppHeapStatistics,
  setFlagsFromString,
  Serializer: guardCalls(wire.Serializer, () => needsNew('Serializer')),
  Deserializer: guardCalls(wire.Deserializer, () => needsNew('Deserializer')),
  DefaultSerializer: wire.DefaultSerializer,
  DefaultDeserializer: wire.DefaultDeserializer,
  deserialize: wire.deserialize,
  takeCoverage,
  stopCoverage,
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
