const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const { test } = require('node:test');
const { runGyre } = require('../../support/script');

test('getCallSites() follows source maps unless it is told not to', () => {
  using folder = fs.mkdtempDisposableSync(`${os.tmpdir()}/gyre-`);
  // The first line came from the tenth.
  const map = { version: 3, sources: ['app.ts'], names: [], mappings: 'AASA' };
  fs.writeFileSync(`${folder.path}/app.js.map`, JSON.stringify(map));
  fs.writeFileSync(
    `${folder.path}/app.js`,
    `for (const options of [{}, { sourceMap: false }]) { const [site] = require('util').getCallSites(options); console.log(site.scriptName.slice(-6), site.lineNumber); }
//# sourceMappingURL=app.js.map`,
  );
  assert.equal(runGyre(['--enable-source-maps', `${folder.path}/app.js`]).stdout, 'app.ts 10\napp.js 1\n');
});
