import { DEFAULT_PORTS } from './canonical';
import { expressionOf, parseParts, patternOf, type Syntax } from './parts';
import { invalidPattern } from './tokens';

export interface ComponentResult {
  input: string;
  groups: Record<string, string | undefined>;
}

const PLAIN: Syntax = { delimiter: '', prefix: '' };

/** The compiled pattern for one component of a URL. */
export class Component {
  readonly pattern: string;
  readonly hasRegExpGroups: boolean;
  readonly #expression: RegExp;
  readonly #names: string[];

  constructor(text: string, encode: (text: string) => string, syntax = PLAIN, ignoreCase = false) {
    const parts = parseParts(text, syntax, encode);
    this.pattern = patternOf(parts, syntax);
    this.hasRegExpGroups = parts.some((part) => part.type === 'regexp');
    this.#names = parts.filter((part) => part.type !== 'fixed').map((part) => part.name);
    try {
      this.#expression = new RegExp(`^${parts.map(expressionOf).join('')}$`, ignoreCase ? 'vi' : 'v');
    } catch (error) {
      throw invalidPattern((error as Error).message);
    }
  }

  test(input: string): boolean {
    return this.#expression.test(input);
  }

  exec(input: string): ComponentResult | undefined {
    const match = this.#expression.exec(input);
    if (!match) return undefined;
    return { input, groups: Object.fromEntries(this.#names.map((name, index) => [name, match[index + 1]])) };
  }

  /** For a protocol: whether it allows one whose URLs have a host and a path of segments. */
  matchesSpecialScheme(): boolean {
    return DEFAULT_PORTS.keys().some((scheme) => this.test(scheme));
  }
}
