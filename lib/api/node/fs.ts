import { fs } from '../../io/fs/public';

export default fs;
