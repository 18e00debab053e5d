// Sends errors to domains. Nothing here is installed until node:domain is loaded.

import type { AnyFunction } from '../../core/errors/validate';
import { EventEmitter, emitterWatch } from '../../core/events/emitter';
import { ERR_UNHANDLED_ERROR } from '../../core/events/errors';
import { addUncaughtExceptionCaptureCallback } from '../process/uncaught';
import { annotate, Domain, type Member, setDomain, within } from './domain';
import { activeDomain, domainStack, setDomainStack } from './stack';

/** A handler runs outside its own domain, so that what it throws goes to the next one out. */
function leave(domain: Domain): void {
  const stack = domainStack();
  setDomainStack(stack.slice(0, stack.findLastIndex((each) => each !== domain) + 1));
}

function handleThrown(error: unknown): boolean {
  const domain = activeDomain();
  if (!domain) return false;
  annotate(error, domain, { domainThrown: true });
  leave(domain);
  if (domain.listenerCount('error') === 0) return handleThrown(error);
  try {
    domain.emit('error', error);
  } catch (second) {
    if (!handleThrown(second)) throw second;
  }
  setDomainStack([]);
  return true;
}

function handleEmitted(emitter: object, domain: Domain, error: unknown): void {
  annotate(error, domain, { domainEmitter: emitter, domainThrown: false });
  const stack = domainStack();
  leave(domain);
  domain.emit('error', error);
  setDomainStack(stack);
}

function routeErrors(): void {
  const emit = EventEmitter.prototype.emit as AnyFunction;
  emitterWatch.created = (emitter) => setDomain(emitter, emitter instanceof Domain ? null : (activeDomain() ?? null));
  EventEmitter.prototype.emit = function (this: EventEmitter & Member, ...args) {
    const { domain } = this;
    if (!domain || Object.is(this, process)) return emit.apply(this, args) as boolean;
    if (args[0] !== 'error' || this.listenerCount('error') > 0) return within(domain, emit, this, args) as boolean;
    handleEmitted(this, domain, args[1] || ERR_UNHANDLED_ERROR(String(args[1])));
    return false;
  };
  Object.assign(EventEmitter, { usingDomains: true });
  addUncaughtExceptionCaptureCallback(handleThrown);
}

export function enableDomains(): void {
  routeErrors();
  Object.defineProperty(process, 'domain', {
    enumerable: true,
    configurable: true,
    get: () => activeDomain() ?? null,
    set: (domain: Domain | null) => setDomainStack(domain ? [domain] : []),
  });
}
