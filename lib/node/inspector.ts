import { Session } from '../internal/inspector/session';
import { missing } from '../internal/missing';

export default {
  Session,
  ...missing('inspector', 'open', 'waitForDebugger'),
  // With no debugger there is no URL, and nothing to close.
  url: () => undefined,
  close() {},
};
