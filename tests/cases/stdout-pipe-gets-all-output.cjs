// Large output reaches a slow pipe reader whole and in order when the process ends naturally or exits from the write callback.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { setTimeout: sleep } = require('node:timers/promises');

const lines = Array.from({ length: 2000 }, (_, i) => `${i} ${'é'.repeat(250)}`);
const whole = `${lines.join('\n')}\n`;
const writers = {
  oneLog() {
    process.stdout.write('');
    console.log(lines.join('\n'));
    process.exitCode = 3;
  },
  mixedCalls() {
    lines.forEach((line, i) => void (i % 2 ? console.log(line) : process.stdout.write(`${line}\n`)));
  },
  exitInCallback() {
    setInterval(() => {}, 1000);
    process.stdout.write(whole, () => process.exit(2));
  },
};
async function main() {
  for (const name of Object.keys(writers)) {
    const child = spawn(process.execPath, [__filename, name], { stdio: ['ignore', 'pipe', 'inherit'] });
    const closed = once(child, 'close');
    child.stdout.on('readable', () => {});
    await once(child.stdout, 'readable');
    await sleep(150);
    const output = await text(child.stdout);
    console.log(name, 'intact', output === whole, 'exit', (await closed)[0]);
  }
}
if (process.argv[2]) writers[process.argv[2]]();
else main();
