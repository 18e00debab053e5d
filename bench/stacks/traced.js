// Express under OpenTelemetry, which exports every span.

const { OTLPTraceExporter } = require('@opentelemetry/exporter-trace-otlp-http');
const { ExpressInstrumentation } = require('@opentelemetry/instrumentation-express');
const { HttpInstrumentation } = require('@opentelemetry/instrumentation-http');
const { NodeSDK } = require('@opentelemetry/sdk-node');
const { trace } = require('@opentelemetry/api');
const { UPSTREAM } = require('./shared.js');

Object.assign(process.env, { OTEL_METRICS_EXPORTER: 'none', OTEL_LOGS_EXPORTER: 'none' });
new NodeSDK({
  autoDetectResources: false,
  traceExporter: new OTLPTraceExporter({ url: `${UPSTREAM}/v1/traces` }),
  instrumentations: [new HttpInstrumentation(), new ExpressInstrumentation()],
}).start();

const http = require('node:http');
const app = require('express')();

app.get('/items/:id', async ({ params }, response) => {
  response.json({ id: params.id, isTraced: trace.getActiveSpan()?.isRecording() });
});
require('../programs/listen.js')(http.createServer(app));
