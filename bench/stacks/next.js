// The standalone server of next-site/, which `make bench` builds. It has to be told its port, and prints a banner.

const net = require('node:net');

const probe = net.createServer().listen(0, '127.0.0.1', () => {
  const { port } = probe.address();
  probe.close(async () => {
    const { log } = console;
    console.log = () => {};
    Object.assign(process.env, { PORT: port, HOSTNAME: '127.0.0.1' });
    require('./next-site/.next/standalone/next-site/server.js');
    while (
      !(await fetch(`http://127.0.0.1:${port}/`).then(
        ({ ok }) => ok,
        () => false,
      ))
    )
      await new Promise((done) => setTimeout(done, 100));
    log(`${port}`);
  });
});
