const fs = require('node:fs');

const read = (name) => fs.readFileSync(`${process.env.BENCH_FOLDER}/${name}.pem`, 'utf8');
module.exports = { key: read('key'), cert: read('cert') };
