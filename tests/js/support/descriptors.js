const fs = require('node:fs');

/** What this process has open. Files of the compile cache are left out: a thread writes them at its own pace. */
exports.openDescriptors = () =>
  fs
    .readdirSync('/proc/self/fd')
    .flatMap((fd) => {
      try {
        return fs.readlinkSync(`/proc/self/fd/${fd}`);
      } catch {
        return []; // It has been closed since, like the one that read the folder.
      }
    })
    .filter((target) => !target.includes('/gyre/compile-cache/'));
