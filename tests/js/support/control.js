// Sends commands to a server from serving.js. They always name it, so that they reach no other.

const { execFile } = require('node:child_process');

/** Resolves to { status, stdout, stderr }. */
function control(app, ...words) {
  const args = ['--control', ...words, `--server=${app.child.pid}`];
  return new Promise((resolve) => {
    execFile(process.execPath, args, { cwd: app.at() }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** The samples of /metrics, by their names and labels. */
async function scrape(app) {
  const lines = (await app.ask('/metrics')).content.split('\n').filter((line) => /^[^#]/.test(line));
  const samples = lines.map((line) => /^(.*) (\S+)$/.exec(line)).map(([, series, value]) => [series, Number(value)]);
  const metrics = Object.fromEntries(samples);
  if (Object.keys(metrics).length < samples.length) throw new Error('A series appears twice');
  return metrics;
}

module.exports = { control, scrape };
