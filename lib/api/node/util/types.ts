import * as types from '../../../core/util/types';

export default { ...types };
