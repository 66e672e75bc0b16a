import type { ModelSpec } from './spec';

export const RULES = 'rules';

/** How users are told who answered. A scripted endpoint calls its model "scripted". */
export const madeBy = ({ name }: ModelSpec) => (name === RULES ? 'rule-based' : name);

/** Whether asking it again would only give the same reply. */
export const repeatsItself = ({ name, temperature }: ModelSpec) => name === RULES || temperature === 0;
