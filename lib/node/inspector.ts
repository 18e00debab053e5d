import { missing } from '../internal/missing';

export default {
  ...missing('inspector', 'Session', 'open', 'waitForDebugger'),
  // With no inspector there is no URL, and nothing to close.
  url: () => undefined,
  close() {},
};
