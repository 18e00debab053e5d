const fs = require('node:fs');
const { checkInstalled } = require('../serving.js');
const { at, folderOf, run, ARCHIVE } = require('../support.js');

const home = folderOf('archive');

exports.install = () => {
  fs.mkdirSync(home);
  run(['tar', '--extract', '--strip-components=1', '--directory', home, '--file', ARCHIVE]);
};

exports.check = () => checkInstalled(`${home}/bin/gyre`, at('app'), home);
