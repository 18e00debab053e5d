const { checkContainer, loadImage, IMAGE } = require('../containers.js');
const { at } = require('../support.js');

exports.install = loadImage;

exports.check = async () => {
  const mounts = ['--ro-bind', at('app'), '/srv/app'];
  for (const flags of [[], ['--drain=60'], ['--loops=2']]) {
    await checkContainer(IMAGE, { command: ['gyre', ...flags, 'server.js'], mounts });
  }
};
