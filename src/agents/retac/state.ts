// What the controller holds between steps: nodes, never copies of their values.
import type { Node } from '../../graph/graph';
import type {
  Check,
  Evidence,
  NativeReply,
  PlanReply,
  Reading,
  Reasoning,
  Recovery,
  Requirement,
  Step,
  Verdict,
} from './schemas';

export const STAGE = {
  native: 'native',
  plan: 'plan',
  perception: 'perception',
  reasoning: 'reasoning',
  checks: 'checks',
};

export interface NativeState {
  reply: Node<NativeReply>;
  requirements: Node<Requirement>[];
  /** Less what has been retired. */
  evidence: Node<Evidence>[];
}

export interface Plan {
  reply: Node<PlanReply>;
  added: Node<Requirement>[];
  steps: Node<Step>[];
}

export interface Acquisition {
  step: Node<Step>;
  /** The same for the same step in any round. */
  identity: string;
  record: Node;
  /** Absent for a step that only feeds others. */
  reading?: Node<Reading>;
  evidence: Node<Evidence>[];
}

export interface Gathered {
  native: NativeState;
  plan: Plan;
  acquisitions: Acquisition[];
}

export interface Attempt extends Gathered {
  reasoning: Node<Reasoning>;
}

export interface Checked {
  check: Node<Check>;
  verdicts: { node: Node<Verdict>; subject: Node | undefined; concern: string | null }[];
}

export interface Verification {
  /** In the order that they ran, a recheck last. */
  checks: Checked[];
  /** The one to recover from. */
  failed: Checked | undefined;
}

/** A round that did not pass. */
export interface Round extends Attempt {
  verification: Verification;
  recovery: Node<Recovery>;
}

export const allRequirements = ({ native, plan }: Pick<Gathered, 'native' | 'plan'>) => [
  ...native.requirements,
  ...plan.added,
];

export const activeEvidence = ({ native, acquisitions }: Gathered) => [
  ...native.evidence,
  ...acquisitions.flatMap(({ evidence }) => evidence),
];

export const restarts = ({ recovery }: Round) => recovery.value.action === 'RESTART';

export const isEdited = (node: Node) => node.edited.length > 0;

export const needOf = ({ id, description }: Requirement) => ({ id, description });
