/** Rows of a JSON reply. The euro sign makes V8 keep the text in two bytes a character. */
module.exports = (length) =>
  Array.from({ length }, (_, id) => ({
    id,
    name: `Item ${id}`,
    price: `${id * 1.5} €`,
    notes: 'In stock. '.repeat(8),
  }));
