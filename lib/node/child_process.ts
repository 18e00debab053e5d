import { ChildProcess } from '../internal/child-process/child';
import { exec, execFile } from '../internal/child-process/exec';
import { fork, spawn } from '../internal/child-process/spawn';
import { execFileSync, execSync, spawnSync } from '../internal/child-process/sync';

export default { ChildProcess, exec, execFile, execFileSync, execSync, fork, spawn, spawnSync };
