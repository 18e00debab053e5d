import { ChildProcess } from '../../io/child-process/child';
import { exec, execFile } from '../../io/child-process/exec';
import { fork, spawn } from '../../io/child-process/spawn';
import { execFileSync, execSync, spawnSync } from '../../io/child-process/sync';

export default { ChildProcess, exec, execFile, execFileSync, execSync, fork, spawn, spawnSync };
