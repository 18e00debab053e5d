// Puts programs and their journals into words.

function showSteps(steps) {
  const shown = (value, index) => index === 0 || (value !== '' && JSON.stringify(value) !== '{}');
  const show = ([name, action, ...args]) =>
    `${name}.${action}(${args.filter(shown).map((each) => JSON.stringify(each))})`;
  return steps.map(show).join('; ');
}

function showProgram({ scene, options, turns, copies }) {
  const settings = Object.entries(options).map(([name, value]) => (value === true ? name : `${name}=${value}`));
  const lines = turns.flatMap(({ steps, replies = [] }, index) => [
    `  ${index + 1}. ${showSteps(steps)}`,
    ...replies.map(({ on, steps }) => `       when ${on.join(' ')}: ${showSteps(steps)}`),
  ]);
  return [[scene, ...settings, ...(copies > 1 ? [`${copies} copies`] : [])].join(', '), ...lines].join('\n');
}

const showEntries = (entries) => entries.join(' | ').replaceAll('\r\n', '\\r\\n');

function showDifference({ turn, objects }) {
  const show = ({ name, ours, theirs }) => [
    `  turn ${turn + 1}, ${name}`,
    `    gyre: ${showEntries(ours)}`,
    `    Node: ${showEntries(theirs)}`,
  ];
  return objects.flatMap(show).join('\n');
}

/** Is the same for differences that probably have one cause. */
function kindOf({ scene }, { objects: [{ name, ours, theirs }] }) {
  const place = ours.findIndex((entry, index) => entry !== theirs[index]);
  const [own, other] = [ours, theirs].map((entries) => entries[place < 0 ? ours.length : place]?.split(' ') ?? []);
  const gist = (words, others) =>
    /data|call$/.test(words[0]) ? words[0] : words.filter((word) => !others.includes(word));
  return `${scene} ${name} ${gist(own, other)} / ${gist(other, own)}`.replace(/\d+/g, '');
}

module.exports = { kindOf, showDifference, showProgram };
