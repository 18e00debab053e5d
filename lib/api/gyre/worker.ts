import { WebWorker } from '../../host/worker/web-worker';

export default { Worker: WebWorker };
