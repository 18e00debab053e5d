// The only ways in which gyre may differ from Node. Each is in docs/compatibility.md, under "Defaults that differ on
// purpose". `applies` gets the program, the first turn that differs, and gyre's journal up to and with that turn.

const entriesOf = (journal, name) => journal.flatMap((turn) => turn[name] ?? []);

module.exports = [
  {
    name: 'a closed server ends its connections',
    applies: (_program, _difference, journal) => entriesOf(journal, 'listener').includes('call close'),
  },
];
