import { promises } from '../../../io/dns/promises';

export default promises;
