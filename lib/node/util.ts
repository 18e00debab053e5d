import { debuglog } from '../internal/util/debuglog';
import { deprecate } from '../internal/util/deprecate';
import { format, formatWithOptions, inspect } from '../internal/util/inspect';
import { promisify } from '../internal/util/promisify';
import types from './util/types';

export default { debuglog, deprecate, format, formatWithOptions, inspect, promisify, types };
