// Relays a stream of server-sent events, and rewrites each, as a gateway to a language model does.

const http = require('node:http');
const { UPSTREAM } = require('./shared.js');

function rewriteEvents() {
  let rest = '';
  return new TransformStream({
    transform(text, controller) {
      const events = (rest + text).split('\n\n');
      rest = events.pop();
      for (const event of events) controller.enqueue(`data: ${JSON.parse(event.slice('data: '.length)).delta}\n\n`);
    },
  });
}

require('../programs/listen.js')(
  http.createServer(async (_request, response) => {
    const { body } = await fetch(`${UPSTREAM}/events`);
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    for await (const event of body.pipeThrough(new TextDecoderStream()).pipeThrough(rewriteEvents()))
      response.write(event);
    response.end();
  }),
);
