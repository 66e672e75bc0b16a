import { OPERATION_ROLES } from '../../operations/registry';
import type { Agent } from '../agent';
import { retac } from './controller';
import { editing } from './editing';
import { ROLES } from './roles';
import { ruleBook } from './rules/book';
import { CHECKED_STAGES } from './schemas';
import { STAGE } from './state';

export const retacAgent: Agent = {
  name: 'retac',
  description: 'Measures what a first look leaves open, and checks each stage',
  stages: Object.values(STAGE),
  checkedStages: [...CHECKED_STAGES],
  roles: [...ROLES, ...OPERATION_ROLES],
  rules: ruleBook,
  run: retac,
  editing,
};
