// gyre runs ticks between the messages and chunks of one read, which is a default that differs on purpose.
// This makes a server of Node's do the same, so that everything else about such a program is still compared.

/** Before a request, before a body that is chunked or longer than a read, and before a last chunk. */
const BOUNDARY = /(?=(?:GET|HEAD|POST) \/\d)|(?<=(?:chunked|Length: \d{5,})\r\n\r\n)|(?=\r\n0\r\n\r\n)/;

/** Each round runs the ticks and microtasks that there are, and those that they add. The loop does not turn. */
async function outlastTicks() {
  for (let round = 0; round < 3; round++) await new Promise((resolve) => process.nextTick(resolve));
}

function splitReads(socket) {
  const { push } = socket;
  const pushInTurn = async (pieces) => {
    for (const piece of pieces) {
      await outlastTicks();
      if (socket.destroyed) return;
      await new Promise((resolve) => process.nextTick(() => resolve(push.call(socket, Buffer.from(piece, 'latin1')))));
    }
  };
  socket.push = (chunk) => {
    if (!chunk?.length) return push.call(socket, chunk);
    const [first, ...rest] = chunk.toString('latin1').split(BOUNDARY);
    const wantsMore = push.call(socket, Buffer.from(first, 'latin1'));
    pushInTurn(rest);
    return wantsMore;
  };
  // Once a script has asked for the raw bytes, HTTP reads them from the socket.
  const ignore = () => {};
  socket.on('data', ignore).off('data', ignore);
}

module.exports = { splitReads };
