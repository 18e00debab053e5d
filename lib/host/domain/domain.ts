import type { AnyFunction } from '../../core/errors/validate';
import { EventEmitter } from '../../core/events/emitter';
import { Timeout } from '../../core/loop/timers';
import { domainStack, setDomainStack } from './stack';

export type Member = { domain?: Domain | null };

export function setDomain(target: object, domain: Domain | null): void {
  Reflect.defineProperty(target, 'domain', { value: domain, writable: true, configurable: true, enumerable: false });
}

/** Records on an error, unless it is a primitive or frozen, how it reached `domain`. */
export function annotate(error: unknown, domain: Domain, how: object): void {
  if (Object(error) !== error) return;
  setDomain(error as object, domain);
  for (const [key, value] of Object.entries(how)) Reflect.set(error as object, key, value);
}

export class Domain extends EventEmitter {
  members: Member[] = [];

  enter(): void {
    setDomainStack([...domainStack(), this]);
  }

  /** Also leaves those entered since. */
  exit(): void {
    const stack = domainStack();
    if (stack.includes(this)) setDomainStack(stack.slice(0, stack.lastIndexOf(this)));
  }

  add(member: Member): void {
    if (member.domain === this) return;
    // A domain inside one of its own members would pass errors round for ever.
    for (let outer: Member | null | undefined = this as Member; outer; outer = outer.domain as Member)
      if (outer === member) return;
    member.domain?.remove(member);
    setDomain(member, this);
    this.members.push(member);
    if (member instanceof Timeout) adopt(member);
  }

  remove(member: Member): void {
    member.domain = null;
    this.members = this.members.filter((each) => each !== member);
  }

  run(fn: AnyFunction, ...args: unknown[]): unknown {
    return within(this, fn, this, args);
  }

  bind(fn: AnyFunction): AnyFunction {
    const domain = this;
    function bound(this: unknown, ...args: unknown[]): unknown {
      return within(domain, fn, this, args);
    }
    setDomain(bound, domain);
    return bound;
  }

  intercept(fn: AnyFunction): AnyFunction {
    const domain = this;
    return function (this: unknown, error: unknown, ...args: unknown[]): unknown {
      if (!(error instanceof Error)) return within(domain, fn, this, args);
      annotate(error, domain, { domainBound: fn, domainThrown: false });
      domain.emit('error', error);
      return undefined;
    };
  }
}

/** A throw does not leave the domain. */
export function within(domain: Domain, fn: AnyFunction, thisArg: unknown, args: unknown[]): unknown {
  domain.enter();
  const result = Reflect.apply(fn, thisArg, args);
  domain.exit();
  return result;
}

/** A timer's context was fixed when it was made, so its callback has to enter the domain itself. */
function adopt(timer: Timeout & Member): void {
  const callback = timer._onTimeout;
  if (callback)
    timer._onTimeout = (...args) =>
      timer.domain ? within(timer.domain, callback, timer, args) : callback.apply(timer, args);
}
