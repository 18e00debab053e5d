const path = require('node:path');

/** The file of an addon from tests/addons, which `make test` builds beside the executable. */
function addonPath(name) {
  return path.join(path.dirname(process.execPath), 'addons', `${name}.node`);
}

module.exports = { addonPath };
