import { cluster } from '../../host/cluster/cluster';

export default cluster;
