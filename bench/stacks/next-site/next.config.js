const root = require('node:path').join(__dirname, '..');

module.exports = { output: 'standalone', outputFileTracingRoot: root, turbopack: { root } };
