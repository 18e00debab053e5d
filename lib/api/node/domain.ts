import { onStart } from '../../core/library/startup';
import { Domain } from '../../host/domain/domain';
import { enableDomains } from '../../host/domain/routing';
import { activeDomain, domainStack } from '../../host/domain/stack';

function create(): Domain {
  return new Domain();
}

onStart(enableDomains);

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
