import { promises } from '../../../io/readline/promises';

export default promises;
