import { console } from '../../host/console/global';

export default console;
