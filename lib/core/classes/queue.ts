export { Queue } from '../util/queue';
