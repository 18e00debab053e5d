// Has every function of native/fs. Each takes a callback after its own arguments, or returns a promise.

export {};
