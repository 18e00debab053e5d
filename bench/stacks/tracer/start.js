// For --require: starts OpenTelemetry, which then patches CommonJS modules as they load.

const { OTLPTraceExporter } = require('@opentelemetry/exporter-trace-otlp-http');
const { ExpressInstrumentation } = require('@opentelemetry/instrumentation-express');
const { HttpInstrumentation } = require('@opentelemetry/instrumentation-http');
const { NodeSDK } = require('@opentelemetry/sdk-node');

Object.assign(process.env, { OTEL_METRICS_EXPORTER: 'none', OTEL_LOGS_EXPORTER: 'none' });
new NodeSDK({
  autoDetectResources: false,
  // Nothing is exported, since the benchmark sends no request.
  traceExporter: new OTLPTraceExporter({ url: 'http://127.0.0.1:1/v1/traces' }),
  instrumentations: [new HttpInstrumentation(), new ExpressInstrumentation()],
}).start();
