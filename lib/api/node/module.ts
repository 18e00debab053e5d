import { Module } from '../../host/modules/public';

export default Module;
