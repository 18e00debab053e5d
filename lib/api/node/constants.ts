import { constants as crypto } from '../../io/crypto/constants';
import { constants as fs } from '../../io/fs/constants';
import { dlopen, errno, priority, signals } from '../../io/os/constants';

export default Object.freeze({ ...dlopen, ...errno, ...priority, ...signals, ...fs, ...crypto });
