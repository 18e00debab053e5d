const without = (list, index) => list.toSpliced(index, 1);

function* simplerSteps(steps) {
  for (const [index, step] of steps.entries()) {
    yield without(steps, index);
    const [, action, text, flags] = step;
    if (action !== 'write' && action !== 'end') continue;
    if (flags) yield steps.with(index, step.with(3, ''));
    if (/^(medium|big|huge|.é€)$/.test(text)) yield steps.with(index, step.with(2, 'small'));
  }
}

/** Each program that is one cut simpler, the deepest cuts first. */
function* simplerPrograms(program) {
  const { turns, options } = program;
  if (program.copies > 1) yield { ...program, copies: 1 };
  for (let index = turns.length - 1; index >= 0; index--) yield { ...program, turns: without(turns, index) };
  for (const name of Object.keys(options).filter((each) => each !== 'isRacy')) {
    const { [name]: _, ...rest } = options;
    yield { ...program, options: rest };
  }
  for (const [index, { steps, replies = [] }] of turns.entries()) {
    const withTurn = (change) => ({ ...program, turns: turns.with(index, { ...turns[index], ...change }) });
    for (const [place, reply] of replies.entries()) {
      yield withTurn({ replies: without(replies, place) });
      for (const fewer of simplerSteps(reply.steps))
        yield withTurn({ replies: replies.with(place, { ...reply, steps: fewer }) });
    }
    for (const fewer of simplerSteps(steps)) yield withTurn({ steps: fewer });
  }
}

/** Cuts a program down for as long as `stillFails` says so. */
async function shrink(program, stillFails) {
  let smallest = program;
  // A cut that failed is not tried again until the others have been.
  for (let place = 0, failures = 0; ; ) {
    const candidates = [...simplerPrograms(smallest)];
    if (failures >= candidates.length) return smallest;
    place %= candidates.length;
    if (await stillFails(candidates[place])) [smallest, failures] = [candidates[place], 0];
    else [place, failures] = [place + 1, failures + 1];
  }
}

module.exports = { shrink };
