// jest --detectOpenHandles names a server that a test left open.
import assert from 'node:assert/strict';
import { run, write } from './support/project.mjs';

write({ 'a.test.js': "test('leak', () => { const s = require('net').createServer().listen(0, '127.0.0.1'); });" });
assert.match(run('jest', '--detectOpenHandles', '--forceExit'), /TCPSERVERWRAP/);
console.log('ok jest-open-handles');
