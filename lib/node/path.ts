import { posix } from '../internal/path/posix';

export default posix;
