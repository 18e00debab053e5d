// `make demo`: shop.js meets three kinds of trouble, first without gyre's flags and then with them.
// Usage: gyre demo/main.js [--seconds N], which is the length of each trouble. All traffic stays on loopback.

const { constants } = require('node:os');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { parseArgs, styleText } = require('node:util');
const { offer, poisson, seededRandom } = require('../bench/arrivals.js');
const { Program } = require('./program.js');
const { summarise } = require('./summary.js');

const FLAGS = ['--loops=2', '--shed', '--watchdog', '--metrics=0'];
const SHOP = path.join(__dirname, 'shop.js');
const DATABASE = path.join(__dirname, '../bench/programs/load-database.js');
const REQUESTS_A_SECOND = 200;

const { values: options } = parseArgs({ options: { seconds: { type: 'string', default: '8' } } });
const SECONDS = Number(options.seconds);
if (!(SECONDS >= 0.5 && SECONDS <= 600)) throw new Error('--seconds must be from 0.5 to 600');
const CALM_MS = Math.min(SECONDS * 125, 1000); // Before each trouble.

/** The database runs ten queries at a time. */
const setQueryTime = ({ port }, milliseconds) => fetch(`http://127.0.0.1:${port}/${milliseconds}`, { method: 'PUT' });

// The slow database is last, so that its backlog does not spill into another trouble.
const TROUBLES = [
  {
    title: 'A blocked handler',
    detail: 'one request in a hundred is a report that computes for 200 ms; these are the others',
    shareOfReports: 0.01,
  },
  {
    title: 'A new release',
    detail: 'without the flags the server is restarted, and with them it is reloaded',
    begin: ({ release }) => release(),
  },
  {
    title: 'A slow database',
    detail: `it can take only 100 of the ${REQUESTS_A_SECOND} queries a second`,
    begin: ({ database }) => setQueryTime(database, 100),
  },
];
const startOf = (index) => CALM_MS + index * (SECONDS * 1000 + CALM_MS);

/** The same requests at the same moments for both runs. Each that counts knows its `trouble`. */
function planTraffic() {
  const random = seededRandom(1);
  const seconds = (startOf(TROUBLES.length) - CALM_MS) / 1000;
  return poisson(REQUESTS_A_SECOND, seconds, random).map((at) => {
    const trouble = TROUBLES.find((_, index) => at >= startOf(index) && at < startOf(index) + SECONDS * 1000);
    const customer = `/customers/${Math.ceil(random() * 100_000)}`;
    const isReport = random() < (trouble?.shareOfReports ?? 0);
    return isReport ? { at, path: `${customer}/report` } : { at, path: customer, trouble };
  });
}

function showReport(line) {
  const page = /metrics are at (http:\/\/[^/\s]+)/.exec(line);
  console.log(page ? `  The live page is at ${styleText('bold', `${page[1]}/`)}` : styleText('dim', `      ${line}`));
}

async function run(flags, plan) {
  console.log(styleText('bold', `\n${['gyre', ...flags].join(' ')} demo/shop.js`));
  const database = await Program.start([DATABASE], {}, showReport);
  await setQueryTime(database, 10);
  const startShop = (PORT) => Program.start([...flags, SHOP], { PORT, DATABASE_PORT: database.port }, showReport);
  let shop = await startShop(0);
  async function release() {
    if (flags.length > 0) return shop.signal('SIGHUP');
    await shop.end('SIGTERM');
    shop = await startShop(shop.port);
  }
  async function cause({ title, begin }, index) {
    await sleep(startOf(index));
    console.log(`  ${title}...`);
    await begin?.({ database, release });
  }
  let troubles;
  const results = await offer(shop.port, plan, { onStart: () => (troubles = Promise.all(TROUBLES.map(cause))) });
  await troubles;
  await shop.end('SIGKILL');
  await database.end('SIGKILL');
  return results;
}

async function main() {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
  console.log(`An Express application gets ${REQUESTS_A_SECOND} requests a second, and meets three kinds of trouble.`);
  console.log("It runs twice, unchanged: as one plain process, and then with gyre's flags.");
  const plan = planTraffic();
  const runs = { 'without flags': await run([], plan), 'with flags': await run(FLAGS, plan) };
  console.log(`\n${summarise(TROUBLES, runs)}`);
}

main();
