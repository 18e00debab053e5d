// Lets debuggers reach a realm. Nothing of the inspector loads unless one is wanted.

import { optionGiven } from '../core/library/options';
import { thread } from '../core/process/thread';
import { enlist } from '../native/debuggee';

const connectAgent = () => require(import('../tools/inspector/agent')).connectAgent();

/** `script` is the path or URL of what the realm is about to run, or empty. */
export function allowDebuggers(name: string, script: string): void {
  const isHeld = enlist(thread.id, name, script, connectAgent);
  const folder = process.env.NODE_V8_COVERAGE;
  if (thread.isMain && optionGiven('--experimental-test-coverage'))
    require(import('../tools/test/coverage/run')).startCoverageFromFlags();
  else if (folder) require(import('../tools/inspector/coverage')).startCoverage(folder);
  if (isHeld) require(import('../native/inspector')).waitForWatcher();
  if (thread.isMain && ['--inspect', '--inspect-wait', '--inspect-brk'].some(optionGiven))
    require(import('../tools/inspector/start')).applyInspectorFlags();
}

export function pauseAtStartIfAsked(): void {
  if (optionGiven('--inspect-brk')) require(import('../tools/inspector/start')).preparePauseAtStart();
}
