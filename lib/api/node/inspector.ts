import { missing } from '../../core/errors/missing';
import { Session } from '../../tools/inspector/session';

export default {
  Session,
  ...missing('inspector', 'open', 'waitForDebugger'),
  // With no debugger there is no URL, and nothing to close.
  url: () => undefined,
  close() {},
};
