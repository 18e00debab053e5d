const fs = require('node:fs');

function targetOf(fd) {
  try {
    return fs.readlinkSync(`/proc/self/fd/${fd}`);
  } catch {
    return []; // It has been closed since, like the one that read the folder.
  }
}

/**
 * What this process has open, but for what gyre opens at a time of its own choosing: the compile cache, which a thread
 * writes, and the one timer that a loop makes when it first holds a write back.
 */
exports.openDescriptors = () => {
  const targets = fs.readdirSync('/proc/self/fd').flatMap(targetOf);
  const timer = targets.indexOf('anon_inode:[timerfd]');
  return targets.filter((target, index) => index !== timer && !target.includes('/gyre/compile-cache'));
};
