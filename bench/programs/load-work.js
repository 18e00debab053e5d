// Keeps the thread busy, as a handler that computes does.
module.exports = (milliseconds) => {
  for (const end = performance.now() + milliseconds; performance.now() < end; );
};
