// How many colours a terminal has, going by the environment. A depth is in bits: 1, 4, 8 or 24.

import { checkInteger } from '../errors/validate';

type Environment = Record<string, unknown>;

const FORCED_DEPTHS: Record<string, number> = { '': 4, 1: 4, true: 4, 2: 8, 3: 24 };
const DISABLERS = ['NODE_DISABLE_COLORS', 'NO_COLOR'];

const CI_SERVICES: [variables: string[], depth: number][] = [
  [['CIRCLECI', 'GITEA_ACTIONS', 'GITHUB_ACTIONS'], 24],
  [['APPVEYOR', 'BUILDKITE', 'DRONE', 'GITLAB_CI', 'TRAVIS'], 8],
];

const TERMINALS: [pattern: RegExp, depth: number][] = [
  [/truecolor|^(mosh|rxvt-unicode-24bit|terminator|xterm-kitty)$/, 24],
  [/^xterm-256/, 8],
  [/ansi|color|linux|direct|^(con\d*x\d|rxvt|screen|xterm|vt100|vt220)/, 4],
  [/^(cons25|console|cygwin|dtterm|eterm|gnome|hurd|jfbterm|konsole|kterm|mlterm|putty|st)$/, 4],
];

let warnedOfConflict = false;

function disablers(env: Environment): string[] {
  return DISABLERS.filter((name) => env[name] !== undefined && env[name] !== '');
}

function forcedDepth(env: Environment): number {
  const depth =
    typeof env.FORCE_COLOR === 'string' && Object.hasOwn(FORCED_DEPTHS, env.FORCE_COLOR)
      ? FORCED_DEPTHS[env.FORCE_COLOR]
      : 1;
  const ignored = disablers(env);
  if (depth > 1 && ignored.length > 0 && !warnedOfConflict) {
    warnedOfConflict = true;
    process.emitWarning(`The '${ignored.join("' and '")}' env is ignored due to the 'FORCE_COLOR' env being set.`);
  }
  return depth;
}

function buildServerDepth(env: Environment): number | undefined {
  if ('TF_BUILD' in env && 'AGENT_NAME' in env) return 4;
  if ('CI' in env) {
    const service = CI_SERVICES.find(([variables]) => variables.some((name) => name in env));
    return service?.[1] ?? (env.CI_NAME === 'codeship' ? 8 : 1);
  }
  if (!('TEAMCITY_VERSION' in env)) return undefined;
  return Number.parseFloat(`${env.TEAMCITY_VERSION}`) > 9 ? 4 : 1;
}

function programDepth({ TERM_PROGRAM: program, TERM_PROGRAM_VERSION: version }: Environment): number | undefined {
  if (program === 'iTerm.app') return Number.parseInt(`${version}`, 10) >= 3 ? 24 : 8;
  if (program === 'HyperTerm' || program === 'MacTerm') return 24;
  return program === 'Apple_Terminal' ? 8 : undefined;
}

function terminalDepth(env: Environment): number {
  if (env.COLORTERM === 'truecolor' || env.COLORTERM === '24bit') return 24;
  const name = `${env.TERM ?? ''}`.toLowerCase();
  return TERMINALS.find(([pattern]) => pattern.test(name))?.[1] ?? (env.COLORTERM ? 4 : 1);
}

export function getColorDepth(env: Environment = process.env): number {
  if (env.FORCE_COLOR !== undefined) return forcedDepth(env);
  if (disablers(env).length > 0 || env.TERM === 'dumb') return 1;
  if (env.TMUX) return 24;
  return buildServerDepth(env) ?? programDepth(env) ?? terminalDepth(env);
}

export function hasColors(count?: unknown, env?: Environment): boolean {
  if (env === undefined && (count === undefined || (typeof count === 'object' && count !== null))) {
    return getColorDepth(count as Environment | undefined) >= 4;
  }
  checkInteger(count, 'count', 2);
  return count <= 2 ** getColorDepth(env);
}
