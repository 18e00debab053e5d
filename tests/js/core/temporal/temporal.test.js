const assert = require('node:assert/strict');
const { test } = require('node:test');
const { runScript } = require('../../support/script');

// Made before Temporal has loaded.
const byDefault = new Intl.DateTimeFormat('en-US', { timeZone: 'UTC' });
const dateOnly = Intl.DateTimeFormat('en-US', { timeZone: 'UTC', year: 'numeric', month: 'numeric', day: 'numeric' });

test('a Date becomes an instant, in any zone and calendar', () => {
  const instant = new Date('2024-03-31T00:30Z').toTemporalInstant();
  assert.ok(instant instanceof Temporal.Instant);
  const later = instant.toZonedDateTimeISO('Europe/Paris').add({ hours: 1 });
  assert.equal(`${later}`, '2024-03-31T03:30:00+02:00[Europe/Paris]');
  assert.equal(later.withCalendar('hebrew').year, 5784);
});

test("Intl's formatters take Temporal objects, and still take dates", () => {
  const instant = Temporal.Instant.from('2024-02-29T13:00Z');
  const date = Temporal.PlainDate.from('2024-02-29');
  assert.match(byDefault.format(instant), /^2\/29\/2024, 1:00:00\sPM$/);
  assert.equal(dateOnly.format(instant), '2/29/2024');
  assert.equal(byDefault.formatToParts(date)[2].value, '29');
  assert.match(byDefault.formatRange(date, date.add({ days: 1 })), /^2\/29\/2024\s–\s3\/1\/2024$/);
  assert.deepEqual([0, new Date(0)].map(byDefault.format), ['1/1/1970', '1/1/1970']);
  assert.ok(byDefault instanceof Intl.DateTimeFormat && byDefault.constructor === Intl.DateTimeFormat);
});

test("a stub that is in place at Temporal's first use does not stay with it", () => {
  const { stdout, stderr } = runScript(() => {
    const { DateTimeFormat } = Intl;
    const { resolvedOptions } = DateTimeFormat.prototype;
    const stub = () => ({ timeZone: 'Asia/Tokyo' });
    Intl.DateTimeFormat = DateTimeFormat.prototype.resolvedOptions = stub;
    const instant = Temporal.Instant.from('2024-07-01T00:00Z');
    const stubStayed = Intl.DateTimeFormat === stub;
    Intl.DateTimeFormat = DateTimeFormat;
    DateTimeFormat.prototype.resolvedOptions = resolvedOptions;
    const inLima = new DateTimeFormat('en-GB', { timeZone: 'America/Lima', timeStyle: 'short' });
    console.log(`${stubStayed} ${instant.toZonedDateTimeISO('Europe/Paris').hour} ${inLima.format(instant)}`);
  });
  assert.equal(stdout + stderr, 'true 2 19:00\n');
});

test("a formatter's inherited options count, and its unrelated getters are not run", () => {
  const options = Object.create({ timeZone: 'UTC', month: 'long' });
  Object.defineProperty(options, 'unrelated', { enumerable: true, get: () => assert.fail('it was read') });
  assert.equal(new Intl.DateTimeFormat('en', options).format(Temporal.PlainDate.from('2024-02-29')), 'February');
});
