// Prints "hello" at once and "world" a moment later. The process ends when the timer has run.
setTimeout(() => console.log('world'), 200);
console.log('hello');
