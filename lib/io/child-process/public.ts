// The object that scripts get as node:child_process. exec() calls execFile() through it.

import { ChildProcess } from './child';
import { exec, execFile } from './exec';
import { fork, spawn } from './spawn';
import { execFileSync, execSync, spawnSync } from './sync';

export const childProcess = { ChildProcess, exec, execFile, execFileSync, execSync, fork, spawn, spawnSync };
