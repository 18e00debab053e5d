// Each program listens on a free port and prints it.
module.exports = (server) => server.listen(0, '127.0.0.1', () => console.log(`${server.address().port}`));
