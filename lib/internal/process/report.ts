// process.report: a short report on request. Packages read its header to tell glibc from musl.

import { glibcVersions, sharedObjects } from '../../native/versions';
import os from '../../node/os';
import { ERR_NOT_IMPLEMENTED } from '../errors/common';
import { checkObject } from '../validate';

function header(): object {
  const now = new Date();
  const [glibcVersionRuntime, glibcVersionCompiler] = glibcVersions();
  return {
    event: 'JavaScript API',
    trigger: 'GetReport',
    filename: null,
    dumpEventTime: now.toISOString().replace(/\.\d+/, ''),
    dumpEventTimeStamp: `${now.getTime()}`,
    processId: process.pid,
    cwd: process.cwd(),
    commandLine: [process.argv0, ...process.execArgv, ...process.argv.slice(1)],
    nodejsVersion: process.version,
    glibcVersionRuntime,
    glibcVersionCompiler,
    wordSize: 64,
    arch: process.arch,
    platform: process.platform,
    componentVersions: { ...process.versions },
    release: { ...process.release },
    osName: os.type(),
    osRelease: os.release(),
    osVersion: os.version(),
    osMachine: os.machine(),
    host: os.hostname(),
  };
}

function javascriptStack(error: Error): object {
  const [message, ...frames] = `${error.stack}`.split('\n');
  return { message, stack: frames.map((frame) => frame.trim()) };
}

export const report = {
  getReport(error: Error = new Error('JavaScript Callstack')): object {
    checkObject(error, 'err');
    return {
      header: header(),
      javascriptStack: javascriptStack(error),
      ...(report.excludeEnv ? {} : { environmentVariables: { ...process.env } }),
      sharedObjects: sharedObjects(),
    };
  },
  writeReport(): never {
    throw ERR_NOT_IMPLEMENTED('process.report.writeReport()');
  },
  directory: '',
  filename: '',
  compact: false,
  signal: 'SIGUSR2',
  excludeNetwork: false,
  excludeEnv: false,
};

for (const name of ['reportOnFatalError', 'reportOnSignal', 'reportOnUncaughtException']) {
  const set = (enabled: unknown) => {
    if (enabled) throw ERR_NOT_IMPLEMENTED(`process.report.${name}`);
  };
  Object.defineProperty(report, name, { get: () => false, set, enumerable: true, configurable: true });
}
