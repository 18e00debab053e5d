// NODE_V8_COVERAGE makes a process write its coverage there on exit. c8 rests on it.
const fs = require('node:fs'),
  { spawnSync } = require('node:child_process');
const dir = fs.mkdtempSync(`${require('node:os').tmpdir()}/cov-`);
fs.writeFileSync(`${dir}/a.js`, 'function used() {} function unused() {} used();');
const { status, stderr } = spawnSync(process.execPath, [`${dir}/a.js`], {
  env: { ...process.env, NODE_V8_COVERAGE: `${dir}/out` },
  encoding: 'utf8',
});
const files = fs.existsSync(`${dir}/out`) ? fs.readdirSync(`${dir}/out`) : [];
console.log({ status, stderr, files: files.length });
for (const f of files)
  console.log(
    JSON.parse(fs.readFileSync(`${dir}/out/${f}`))
      .result.find((s) => s.url.endsWith('/a.js'))
      .functions.map((x) => `${x.functionName}:${x.ranges[0].count}`),
  );
fs.rmSync(dir, { recursive: true });
