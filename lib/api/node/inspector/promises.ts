import { Session } from '../../../tools/inspector/promise-session';
import inspector from '../inspector';

export default { ...inspector, Session };
