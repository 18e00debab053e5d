import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../errors/common';
import { defineError } from '../errors/define';
import { checkArray, checkBoolean, checkObject, checkString } from '../errors/validate';

const ERR_PARSE_ARGS_INVALID_OPTION_VALUE = defineError(
  'ERR_PARSE_ARGS_INVALID_OPTION_VALUE',
  TypeError,
  (message: string) => message,
);
const ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL = defineError(
  'ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL',
  TypeError,
  (value: string) => `Unexpected argument '${value}'. This command does not take positional arguments`,
);
const ERR_PARSE_ARGS_UNKNOWN_OPTION = defineError(
  'ERR_PARSE_ARGS_UNKNOWN_OPTION',
  TypeError,
  (option: string, takesPositionals: boolean) => {
    const hint = `. To specify a positional argument starting with a '-', place it at the end of the command after '--', as in '-- ${JSON.stringify(option)}`;
    return `Unknown option '${option}'${takesPositionals ? hint : ''}`;
  },
);

interface Option {
  type: 'string' | 'boolean';
  short?: string;
  multiple?: boolean;
  default?: unknown;
}
type Options = Map<string, Option>;

interface OptionToken {
  kind: 'option';
  name: string;
  rawName: string;
  index: number;
  value: string | undefined;
  inlineValue: boolean | undefined;
}
type Token =
  OptionToken | { kind: 'positional'; index: number; value: string } | { kind: 'option-terminator'; index: number };

// What a polluted Object.prototype holds must not become configuration.
function ownFields<T>(object: unknown): T {
  return Object.assign(Object.create(null), object);
}

function checkedOption(name: string, given: unknown): Option {
  const path = `options.${name}`;
  checkObject(given, path);
  const option = ownFields<Option>(given);
  if (option.type !== 'string' && option.type !== 'boolean')
    throw ERR_INVALID_ARG_TYPE(`${path}.type`, "('string|boolean')", option.type);
  if ('short' in option) {
    checkString(option.short, `${path}.short`);
    if (option.short.length !== 1)
      throw ERR_INVALID_ARG_VALUE(`${path}.short`, option.short, 'must be a single character');
  }
  if ('multiple' in option) checkBoolean(option.multiple, `${path}.multiple`);
  if (option.default === undefined) return option;
  const checkValue: (value: unknown, name: string) => void = option.type === 'string' ? checkString : checkBoolean;
  if (option.multiple) {
    checkArray(option.default, `${path}.default`);
    for (const [i, value] of option.default.entries()) checkValue(value, `${path}.default[${i}]`);
  } else {
    checkValue(option.default, `${path}.default`);
  }
  return option;
}

function tokenize(args: string[], options: Options): Token[] {
  const tokens: Token[] = [];
  let next = 0;
  let optionsEnded = false;
  const takesValue = (name: string) => options.get(name)?.type === 'string';
  const addOption = (name: string, rawName: string, inline?: string) => {
    const index = next - 1;
    const value = inline ?? (takesValue(name) && next < args.length ? args[next++] : undefined);
    tokens.push({
      kind: 'option',
      name,
      rawName,
      index,
      value,
      inlineValue: value === undefined ? undefined : inline !== undefined,
    });
  };

  while (next < args.length) {
    const index = next++;
    const arg = args[index];
    if (optionsEnded || arg[0] !== '-' || arg === '-') {
      tokens.push({ kind: 'positional', index, value: arg });
    } else if (arg === '--') {
      tokens.push({ kind: 'option-terminator', index });
      optionsEnded = true;
    } else if (arg[1] === '-') {
      const equals = arg.indexOf('=', 3);
      if (equals === -1) addOption(arg.slice(2), arg);
      else addOption(arg.slice(2, equals), arg.slice(0, equals), arg.slice(equals + 1));
    } else {
      for (let at = 1; at < arg.length; at++) {
        const name = options.entries().find(([, option]) => option.short === arg[at])?.[0] ?? arg[at];
        const rest = (takesValue(name) && arg.slice(at + 1)) || undefined;
        addOption(name, `-${arg[at]}`, rest);
        if (rest) break;
      }
    }
  }
  return tokens;
}

function checkUsage({ name, rawName, value, inlineValue }: OptionToken, { type, short }: Option): void {
  const spellings = short ? `-${short}, --${name}` : `--${name}`;
  if (type === 'boolean' && value !== undefined)
    throw ERR_PARSE_ARGS_INVALID_OPTION_VALUE(`Option '${spellings}' does not take an argument`);
  if (type === 'string' && value === undefined)
    throw ERR_PARSE_ARGS_INVALID_OPTION_VALUE(`Option '${spellings} <value>' argument missing`);
  if (inlineValue !== false || !/^-./s.test(value as string)) return;
  const example = rawName.startsWith('--') ? `'${rawName}=-XYZ'` : `'--${name}=-XYZ' or '${rawName}-XYZ'`;
  throw ERR_PARSE_ARGS_INVALID_OPTION_VALUE(
    `Option '${rawName}' argument is ambiguous.\nDid you forget to specify the option argument for '${rawName}'?\n` +
      `To specify an option argument starting with a dash use ${example}.`,
  );
}

function argumentsOfProgram(): string[] {
  const hasNoScript = process.execArgv.some((flag) => /^(?:-e|-p|-pe|--eval|--print)(?:=|$)/.test(flag));
  return process.argv.slice(hasNoScript ? 1 : 2);
}

export function parseArgs(config?: unknown): { values: object; positionals: string[]; tokens?: Token[] } {
  const given = ownFields<Record<string, unknown>>(config);
  const flag = (name: string, byDefault: boolean) => {
    const value = given[name] ?? byDefault;
    checkBoolean(value, name);
    return value;
  };
  const args = given.args ?? argumentsOfProgram();
  checkArray(args, 'args');
  const strict = flag('strict', true);
  const allowPositionals = flag('allowPositionals', !strict);
  const wantsTokens = flag('tokens', false);
  const allowNegative = flag('allowNegative', false);
  const declared = given.options ?? {};
  checkObject(declared, 'options');
  const options: Options = new Map(
    Object.entries(declared).map(([name, option]) => [name, checkedOption(name, option)]),
  );

  const tokens = tokenize(args as string[], options);
  const values: Record<string, unknown> = Object.create(null);
  const positionals: string[] = [];
  for (const token of tokens) {
    if (token.kind === 'positional') {
      if (!allowPositionals) throw ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL(token.value);
      positionals.push(token.value);
    }
    if (token.kind !== 'option') continue;
    const isNegated = allowNegative && token.value === undefined && token.name.startsWith('no-');
    if (strict) {
      const positive = isNegated ? options.get(token.name.slice(3)) : undefined;
      const option = options.get(token.name) ?? (positive?.type === 'boolean' ? positive : undefined);
      if (!option) throw ERR_PARSE_ARGS_UNKNOWN_OPTION(token.rawName, allowPositionals);
      checkUsage(token, option);
    }
    if (isNegated) token.name = token.name.slice(3);
    const value = token.value ?? !isNegated;
    if (options.get(token.name)?.multiple) {
      values[token.name] ??= [];
      (values[token.name] as unknown[]).push(value);
    } else {
      values[token.name] = value;
    }
  }
  for (const [name, option] of options) if (option.default !== undefined) values[name] ??= option.default;
  // Copying the values into an ordinary object must not set its prototype.
  Reflect.deleteProperty(values, '__proto__');
  return wantsTokens ? { values, positionals, tokens } : { values, positionals };
}
