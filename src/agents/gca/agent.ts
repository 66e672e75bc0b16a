import { GCA_OPERATION_ROLES, GCA_OPERATIONS } from '../../operations/gca/all';
import { OPERATION_ROLES } from '../../operations/registry';
import type { Agent } from '../agent';
import { gca } from './controller';
import { editing } from './editing';
import { ROLES } from './roles';
import { STAGE } from './stages';

export const gcaAgent: Agent = {
  name: 'gca',
  description: 'Fixes a frame of reference, then computes the answer in it with generated code',
  stages: Object.values(STAGE),
  checkedStages: [],
  roles: [...ROLES, ...OPERATION_ROLES, ...GCA_OPERATION_ROLES],
  operations: GCA_OPERATIONS,
  run: gca,
  editing,
};
