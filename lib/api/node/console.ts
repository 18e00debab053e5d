import { console } from '../../io/console/global';

export default console;
