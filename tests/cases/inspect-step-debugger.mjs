// What VS Code and Chrome do: attach to --inspect-brk, run to a `debugger` statement, read a variable.
import { spawn } from 'node:child_process';
import { once } from 'node:events';

const child = spawn(
  process.execPath,
  ['--inspect-brk=127.0.0.1:0', '-e', '(function f() { const n = 42; debugger; return n; })()'],
  { stdio: ['ignore', 'ignore', 'pipe'] },
);
const banner = String((await once(child.stderr, 'data'))[0]),
  url = banner.match(/ws:\S+/)?.[0];
if (!url) throw new Error(banner);
const ws = new WebSocket(url),
  send = (id, method, params) => ws.send(JSON.stringify({ id, method, params }));
ws.onopen = () => {
  send(1, 'Debugger.enable');
  send(2, 'Runtime.runIfWaitingForDebugger');
};
ws.onmessage = ({ data }) => {
  const m = JSON.parse(data),
    frame = m.method === 'Debugger.paused' && m.params.callFrames[0];
  if (frame)
    frame.functionName === 'f'
      ? send(4, 'Debugger.evaluateOnCallFrame', { callFrameId: frame.callFrameId, expression: 'n' })
      : send(3, 'Debugger.resume');
  if (m.id === 4) {
    console.log('n =', m.result.result.value);
    ws.close();
  }
};
