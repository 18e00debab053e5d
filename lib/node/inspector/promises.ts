export { default } from '../inspector';
