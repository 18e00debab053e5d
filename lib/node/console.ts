import { console } from '../internal/console/global';

export default console;
