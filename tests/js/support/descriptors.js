const fs = require('node:fs');

function targetOf(fd) {
  try {
    return fs.readlinkSync(`/proc/self/fd/${fd}`);
  } catch {
    return []; // It has been closed since, like the one that read the folder.
  }
}

/** What this process has open. The compile cache is left out: a thread writes it at its own pace. */
exports.openDescriptors = () =>
  fs
    .readdirSync('/proc/self/fd')
    .flatMap(targetOf)
    .filter((target) => !target.includes('/gyre/compile-cache'));
