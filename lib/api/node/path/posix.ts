import { posix } from '../../../core/path/posix';

export default posix;
