export { now, nowInNanoseconds } from '../loop/clock';
