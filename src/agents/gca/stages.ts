/** The paper blames its failures on the first, third and fourth of these. Its "other" is mostly the solver's. */
export const STAGE = { formalization: 'formalization', solving: 'solving', perception: 'perception', code: 'code' };
