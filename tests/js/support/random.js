/** Returns a function that gives the same whole numbers below its argument on every run. */
exports.seededRandom = function seededRandom(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 8) % limit;
  };
};
