// React renders to a web stream, which goes through two transforms and a Response, as frameworks do it.

import http from 'node:http';
import { createElement as element } from 'react';
import { renderToReadableStream } from 'react-dom/server.edge';
import listen from '../programs/listen.js';

const Row = ({ id }) =>
  element(
    'tr',
    { className: 'row' },
    element('td', null, element('a', { href: `/items/${id}` }, `Item ${id}`)),
    element('td', null, `${id * 3} €`),
  );
const Page = () => {
  const rows = Array.from({ length: 50 }, (_, id) => element(Row, { key: id, id }));
  return element(
    'html',
    null,
    element('head'),
    element('body', null, element('table', null, element('tbody', null, rows))),
  );
};

function injectScript() {
  const [decoder, encoder] = [new TextDecoder(), new TextEncoder()];
  return new TransformStream({
    transform(chunk, controller) {
      const text = decoder.decode(chunk, { stream: true });
      controller.enqueue(encoder.encode(text.replace('</head>', '<script src="/app.js"></script></head>')));
    },
  });
}

const appendTrailer = () =>
  new TransformStream({ flush: (controller) => controller.enqueue(new TextEncoder().encode('<!-- done -->')) });

listen(
  http.createServer(async (_request, response) => {
    const html = await renderToReadableStream(element(Page));
    const body = html.pipeThrough(injectScript()).pipeThrough(appendTrailer());
    const answer = new Response(body, { headers: { 'Content-Type': 'text/html; charset=utf-8' } });
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    for await (const chunk of answer.body) response.write(chunk);
    response.end();
  }),
);
