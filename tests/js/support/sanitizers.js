const fs = require('node:fs');

/** Whether this gyre was built by `make test-asan` or `make test-tsan`. */
exports.isSanitized = /\/lib[at]san\.so/.test(fs.readFileSync('/proc/self/maps', 'latin1'));
