import { os } from '../../io/os/public';

export default os;
