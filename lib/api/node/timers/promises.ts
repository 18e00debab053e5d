import { promises } from '../../../core/loop/public-promises';

export default promises;
