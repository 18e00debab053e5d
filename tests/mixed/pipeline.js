// An HTTP/1 client that writes each request at once, without waiting for the answers to those before it.

/** Returns the first whole response in `text` and its length, if there is one. Every response has a Content-Length. */
function parseResponse(text) {
  const headEnd = text.indexOf('\r\n\r\n');
  if (headEnd < 0) return undefined;
  const head = text.slice(0, headEnd);
  const length = headEnd + 4 + Number(/^content-length: (\d+)/im.exec(head)[1]);
  if (text.length < length) return undefined;
  const status = Number(head.split(' ')[1]);
  const answer = status === 200 ? JSON.parse(text.slice(headEnd + 4, length)) : {};
  return { length, closes: /^connection: close/im.test(head), answer: { ...answer, status } };
}

class Pipeline {
  isOpen = true;
  #waiting = [];
  #text = '';
  #answered = 0;

  constructor(socket) {
    this.socket = socket.setEncoding('latin1');
    socket.once('connect', () => (this.port = socket.localPort));
    socket.on('data', (text) => this.#read(text));
    socket.on('error', (error) => this.#fail(error));
    socket.on('close', () => this.#fail(new Error('closed')));
  }

  send(record) {
    // A loop reads these together, so those behind go down with one that it had begun.
    record.ahead = this.#waiting.map((each) => each.record.id);
    record.isOnNewConnection = this.#answered === 0;
    this.socket.cork();
    this.socket.write(`GET ${record.path} HTTP/1.1\r\nHost: mixed\r\n\r\n`);
    process.nextTick(() => this.socket.uncork());
    return new Promise((resolve, reject) => this.#waiting.push({ record, resolve, reject }));
  }

  #read(text) {
    this.#text += text;
    for (let response = parseResponse(this.#text); response; response = parseResponse(this.#text)) {
      this.#text = this.#text.slice(response.length);
      this.#answered++;
      this.#waiting.shift().resolve(response.answer);
      if (response.closes) return this.#fail(Object.assign(new Error('told to close'), { code: 'BEHIND_CLOSE' }));
    }
  }

  #fail(error) {
    this.isOpen = false;
    this.socket.destroy();
    for (const { record, reject } of this.#waiting.splice(0)) {
      record.connection = this.port;
      reject(error);
    }
  }
}

/** Returns a sender, as in clients.js. */
exports.pipelining = (connect) => {
  let pipeline;
  return (record) => {
    if (!pipeline?.isOpen) pipeline = new Pipeline(connect());
    return pipeline.send(record);
  };
};
