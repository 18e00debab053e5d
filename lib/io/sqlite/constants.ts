// SQLite's numbers, which are part of its stable interface.

/** What an authorizer is asked about, numbered from 0. */
const ACTIONS = `COPY CREATE_INDEX CREATE_TABLE CREATE_TEMP_INDEX CREATE_TEMP_TABLE CREATE_TEMP_TRIGGER CREATE_TEMP_VIEW
  CREATE_TRIGGER CREATE_VIEW DELETE DROP_INDEX DROP_TABLE DROP_TEMP_INDEX DROP_TEMP_TABLE DROP_TEMP_TRIGGER DROP_TEMP_VIEW
  DROP_TRIGGER DROP_VIEW INSERT PRAGMA READ SELECT TRANSACTION UPDATE ATTACH DETACH ALTER_TABLE REINDEX ANALYZE
  CREATE_VTABLE DROP_VTABLE FUNCTION SAVEPOINT RECURSIVE`.split(/\s+/);

export const constants = Object.freeze({
  SQLITE_CHANGESET_OMIT: 0,
  SQLITE_CHANGESET_REPLACE: 1,
  SQLITE_CHANGESET_ABORT: 2,
  SQLITE_CHANGESET_DATA: 1,
  SQLITE_CHANGESET_NOTFOUND: 2,
  SQLITE_CHANGESET_CONFLICT: 3,
  SQLITE_CHANGESET_CONSTRAINT: 4,
  SQLITE_CHANGESET_FOREIGN_KEY: 5,
  SQLITE_OK: 0,
  SQLITE_DENY: 1,
  SQLITE_IGNORE: 2,
  ...Object.fromEntries(ACTIONS.map((name, number) => [`SQLITE_${name}`, number])),
});

/** In the order of the SQLITE_LIMIT numbers. */
export const LIMITS = [
  'length',
  'sqlLength',
  'column',
  'exprDepth',
  'compoundSelect',
  'vdbeOp',
  'functionArg',
  'attach',
  'likePatternLength',
  'variableNumber',
  'triggerDepth',
];

/** The SQLITE_STMTSTATUS numbers. */
export const COUNTERS = new Map([
  ['fullscanStep', 1],
  ['sort', 2],
  ['autoindex', 3],
  ['vmStep', 4],
  ['reprepare', 5],
  ['run', 6],
  ['filterMiss', 7],
  ['filterHit', 8],
  ['memused', 99],
]);
