import { reporters } from '../../../tools/test/reporters/public';

export default reporters;
