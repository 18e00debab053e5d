const FIELDS = [
  'firstInterimResponseStart',
  'finalResponseHeadersStart',
  'responseStart',
  'renderBlockingStatus',
  'contentType',
  'contentEncoding',
];

function show(extra, body) {
  const timing = { startTime: 1, finalNetworkResponseStartTime: 3, endTime: 5, ...extra };
  const entry = performance.markResourceTiming(timing, 'http://localhost/', 'fetch', globalThis, '', body, 200);
  console.log(JSON.stringify(entry, FIELDS));
}

show({}, {});
show(
  { firstInterimNetworkResponseStartTime: 2, renderBlocking: true },
  { contentType: 'text/html', contentEncoding: 'br' },
);
