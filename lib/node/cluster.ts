import { cluster } from '../internal/cluster/cluster';

export default cluster;
