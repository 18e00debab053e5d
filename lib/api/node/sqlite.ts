import { backup } from '../../io/sqlite/backup';
import { constants } from '../../io/sqlite/constants';
import { DatabaseSync } from '../../io/sqlite/database';
import { Session } from '../../io/sqlite/session';
import { StatementSync } from '../../io/sqlite/statement';

export default { DatabaseSync, StatementSync, Session, constants, backup };
