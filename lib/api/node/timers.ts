import { timers } from '../../core/loop/public';

export default timers;
