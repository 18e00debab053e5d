const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

/** A folder of files that ends with the test. Returns a function that gives paths inside it. */
function makeFolder(t, files = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'gyre tést ')));
  t.after(() => fs.rmSync(root, { recursive: true, force: true }));
  const at = (...names) => path.join(root, ...names);
  for (const [name, contents] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(at(name)), { recursive: true });
    if (contents.linkTo) fs.symlinkSync(contents.linkTo, at(name));
    else fs.writeFileSync(at(name), contents);
  }
  return at;
}

module.exports = { makeFolder };
