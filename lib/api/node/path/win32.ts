import { win32 } from '../../../core/path/win32';

export default win32;
