const fs = require('node:fs');

/** Whether this gyre was built by `make test-asan`. */
exports.isSanitized = fs.readFileSync('/proc/self/maps', 'latin1').includes('/libasan.so');
