import { onStart } from '../../core/library/startup';
import { Domain } from '../../host/domain/domain';
import { routeErrors } from '../../host/domain/routing';
import { activeDomain, domainStack, setDomainStack } from '../../host/domain/stack';

function create(): Domain {
  return new Domain();
}

onStart(() => {
  routeErrors();
  Object.defineProperty(process, 'domain', {
    enumerable: true,
    configurable: true,
    get: () => activeDomain() ?? null,
    set: (domain: Domain | null) => setDomainStack(domain ? [domain] : []),
  });
});

export default {
  Domain,
  create,
  createDomain: create,
  get active(): Domain | null {
    return activeDomain() ?? null;
  },
  get _stack(): readonly Domain[] {
    return domainStack();
  },
};
