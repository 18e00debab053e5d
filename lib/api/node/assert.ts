import { assert } from '../../tools/assert/public';

export default assert;
