import { childProcess } from '../../io/child-process/public';

export default childProcess;
