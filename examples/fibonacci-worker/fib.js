const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2));

self.onmessage = ({ data: n }) => {
  if (!Number.isInteger(n) || n < 0) throw new RangeError(`Not a natural number: ${n}`);
  postMessage({ n, result: fib(n) });
};
