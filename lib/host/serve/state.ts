export { serving } from '../../core/process/serving';
