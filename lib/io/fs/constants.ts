import type { constants as NodeConstants } from 'node:fs';
import * as native from '../../native/fs-constants';
import { constantTable } from '../os/constants';

type EntryTypes = Record<`UV_DIRENT_${'FILE' | 'DIR' | 'LINK' | 'FIFO' | 'SOCKET' | 'CHAR' | 'BLOCK'}`, number>;

export const constants = constantTable<typeof NodeConstants & EntryTypes>(Object.entries(native));
