import { readline } from '../../io/readline/public';

export default readline;
