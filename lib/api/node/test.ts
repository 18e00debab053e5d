import { nodeTest } from '../../tools/test/public';

export default nodeTest;
