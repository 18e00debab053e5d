// Splits a pattern that is written like a URL, such as "https://*.example.com/:page", into its components.

import * as canonical from './canonical';
import { Component } from './component';
import { COMPONENTS, type ComponentName, type Init } from './init';
import { type Token, tokenize } from './tokens';

type State = ComponentName | 'start' | 'authority' | 'done';

/** The order in which the states can come. */
const STATES: State[] = ['start', 'protocol', 'authority', ...COMPONENTS.slice(1), 'done'];

class Splitter {
  readonly result: Init = {};
  readonly #text: string;
  readonly #tokens: Token[];
  #state: State = 'start';
  #index = 0;
  #componentStart = 0;
  #step = 1;
  #groupDepth = 0;
  #bracketDepth = 0;

  constructor(text: string) {
    this.#text = text;
    this.#tokens = tokenize(text, 'lenient');
    for (; this.#state !== 'done'; this.#index += this.#step) {
      this.#step = 1;
      const { type } = this.#tokens[this.#index];
      if (type === 'end') this.#atEnd();
      else if (type === '{') this.#groupDepth++;
      else if (this.#groupDepth > 0 && type === '}') this.#groupDepth--;
      else if (this.#groupDepth === 0) this.#atToken();
    }
    if (this.result.hostname !== undefined) this.result.port ??= '';
  }

  #atEnd(): void {
    if (this.#state === 'authority') {
      this.#rewind('hostname');
    } else if (this.#state !== 'start') {
      this.#enter('done', 0);
    } else {
      this.#rewind('start');
      if (!this.#enterSearchOrHash()) this.#enter('pathname', 0);
    }
  }

  #atToken(): void {
    switch (this.#state) {
      case 'start':
        if (this.#is(':')) this.#rewind('protocol');
        break;
      case 'protocol':
        if (this.#is(':')) this.#afterProtocol();
        break;
      case 'authority':
        if (this.#is('@')) this.#rewind('username');
        else if (this.#is('/') || this.#startsSearch() || this.#is('#')) this.#rewind('hostname');
        break;
      case 'username':
      case 'password':
        if (this.#state === 'username' && this.#is(':')) this.#enter('password', 1);
        else if (this.#is('@')) this.#enter('hostname', 1);
        break;
      case 'hostname':
        if (this.#is('[')) this.#bracketDepth++;
        else if (this.#is(']')) this.#bracketDepth--;
        else if (this.#is(':') && this.#bracketDepth === 0) this.#enter('port', 1);
        else this.#leaveAuthority();
        break;
      case 'port':
        this.#leaveAuthority();
        break;
      case 'pathname':
        this.#enterSearchOrHash();
        break;
      case 'search':
        if (this.#is('#')) this.#enter('hash', 1);
    }
  }

  #afterProtocol(): void {
    if (this.#is('/', 1) && this.#is('/', 2)) this.#enter('authority', 3);
    else this.#enter(isSpecial(this.#componentText()) ? 'authority' : 'pathname', 1);
  }

  #leaveAuthority(): void {
    if (this.#is('/')) this.#enter('pathname', 0);
    else this.#enterSearchOrHash();
  }

  #enterSearchOrHash(): boolean {
    const state = this.#is('#') ? 'hash' : this.#startsSearch() ? 'search' : undefined;
    if (state) this.#enter(state, 1);
    return state !== undefined;
  }

  /** Whether a token is this character, with no meaning in a pattern. */
  #is(character: string, ahead = 0): boolean {
    const token: Token | undefined = this.#tokens[this.#index + ahead];
    return token?.value === character && ['char', 'escaped', 'invalid'].includes(token.type);
  }

  /** A question mark after a group makes the group optional. */
  #startsSearch(): boolean {
    if (this.#is('?')) return true;
    if (this.#tokens[this.#index].value !== '?') return false;
    return !['name', 'regexp', '}', '*'].includes(this.#tokens[this.#index - 1]?.type);
  }

  #componentText(): string {
    return this.#text.slice(this.#tokens[this.#componentStart].index, this.#tokens[this.#index].index);
  }

  #rewind(state: State): void {
    this.#index = this.#componentStart;
    this.#step = 0;
    this.#state = state;
  }

  #enter(state: State, skip: number): void {
    const { result } = this;
    const left = this.#state;
    if (left !== 'start' && left !== 'authority' && left !== 'done') result[left] = this.#componentText();
    if (left !== 'start' && state !== 'done') {
      const skipped = STATES.slice(STATES.indexOf(left) + 1, STATES.indexOf(state));
      if (skipped.includes('hostname')) result.hostname ??= '';
      if (skipped.includes('pathname')) result.pathname ??= isSpecial(result.protocol ?? '') ? '/' : '';
      if (skipped.includes('search')) result.search ??= '';
    }
    this.#state = state;
    this.#index += skip;
    this.#componentStart = this.#index;
    this.#step = 0;
  }
}

const isSpecial = (protocol: string) => new Component(protocol, canonical.protocol).matchesSpecialScheme();

export function splitShorthand(text: string): Init {
  return new Splitter(text).result;
}
