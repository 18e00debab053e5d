export { defineConstants, showFields } from '../classes/web-interface';
