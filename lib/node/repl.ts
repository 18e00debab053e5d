import { missing } from '../internal/missing';

export default missing('repl', 'start', 'REPLServer');
