import { promises } from '../../../io/fs/promises/public';

export default promises;
