import { constants as crypto } from '../internal/crypto/constants';
import { constants as fs } from '../internal/fs/constants';
import { dlopen, errno, priority, signals } from '../internal/os/constants';

export default Object.freeze({ ...dlopen, ...errno, ...priority, ...signals, ...fs, ...crypto });
