// Each entry sets a call up and gives { run, check }. `isAsync` has it awaited; `batch` is how many operations one run is.

module.exports = {
  ...require('./scheduling.js'),
  ...require('./data.js'),
  ...require('./crypto.js'),
  ...require('./system.js'),
  ...require('./web-streams.js'),
};
