// ICU's zones must say what the tzdata package says, as the C library reads it.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');

const FOLDER = path.join(__dirname, '../../../.toolchain/env/share/zoneinfo');
const FIELDS = { day: 'numeric', hour: 'numeric', minute: 'numeric', second: 'numeric' };
const source = fs.readFileSync(path.join(FOLDER, 'tzdata.zi'), 'utf8');

/** The times, in seconds, that a TZif file lists in its 64-bit part (RFC 9636). */
function listedChanges(file) {
  const bytes = fs.readFileSync(file);
  const header = bytes.indexOf('TZif', 4);
  return Array.from({ length: bytes.readUInt32BE(header + 32) }, (_, i) =>
    Number(bytes.readBigInt64BE(header + 44 + i * 8)),
  );
}

test('the version is that of tzdata', () => {
  assert.equal(`# version ${process.versions.tz}`, source.slice(0, source.indexOf('\n')));
});

test('every zone has the local time that tzdata gives it, from 1970 on', () => {
  const zones = source.match(/(?<=^Z |^L \S+ )\S+/gm).filter((zone) => zone !== 'Factory');
  assert.ok(zones.length > 590);
  const years = [...Array(15).keys()].map((i) => 2025 + i).concat(2099, 2100, 2101, 2200);
  const monthly = years.flatMap((year) => [...Array(12).keys()].map((month) => Date.UTC(year, month, 10) / 1000));
  for (const zone of zones) {
    const file = path.join(FOLDER, zone);
    const times = [...listedChanges(file).flatMap((time) => (time > 0 ? [time - 1, time] : [])), ...monthly];
    const expected = execFileSync('date', ['--file=-', '+%-d %-H %-M %-S'], {
      input: times.map((time) => `@${time}\n`).join(''),
      env: { PATH: process.env.PATH, TZ: file },
      encoding: 'utf8',
    });
    // Not Date's getters: V8 caches an offset, and overlooks one that lasted under 19 days.
    const clock = new Intl.DateTimeFormat('en', { timeZone: zone, hourCycle: 'h23', ...FIELDS });
    const actual = times.map(
      (time) =>
        `${clock
          .format(time * 1000)
          .match(/\d+/g)
          .map(Number)
          .join(' ')}\n`,
    );
    assert.equal(actual.join(''), expected, zone);
  }
});

test('a zone that was updated keeps its history, its other names and the name of its time', () => {
  process.env.TZ = 'Canada/Pacific';
  assert.match(String(new Date('2027-01-02T12:00Z')), /05:00:00 GMT-0700 \(Pacific Daylight Time\)/);
  assert.match(String(new Date('1943-01-02T12:00Z')), /05:00:00 GMT-0700/);
  assert.match(String(new Date('1880-01-02T12:00Z')), /03:47:32/);
});
