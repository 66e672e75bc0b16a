// From what a user wants changed to the branch that records it.
import * as z from 'zod';
import { inputError } from '../errors';
import { differences } from '../graph/difference';
import { inheritEdits } from '../graph/edits';
import type { BranchEntry, Retake } from '../graph/entries';
import { idOf, isFinished, type Branch, type History } from '../graph/history';
import { effectsBehind, findBranch, findVisit, visitAt } from '../graph/lookup';
import { nextRetakeCount, settledRetakes } from '../graph/retakes';
import { unique } from '../lists';
import { brief } from '../text';
import { agentOf } from './agent';
import { madeByAll, modelsOf } from './casting';
import { editsFor, Setting } from './editing';
import { optionsOf } from './execute';
import { todaysGeometryFiles } from './geometry';
import type { Host, LoadedRun } from './host';
import { changedOptions, OptionChanges, todaysTemplates } from './settings';
import { todaysTools } from './tools';

export const Change = z.object({
  /** The branch to start from. The newest by default. */
  branch: z.string().optional(),
  edits: z.array(Setting).optional(),
  /** Nodes whose edits are dropped, which restores their own values. */
  release: z.array(z.string()).optional(),
  /** Nodes to ask again, with another model if one is named; or to give a `planted` reply, as an injected fault. */
  retakes: z
    .array(z.object({ node: z.string(), model: z.string().optional(), planted: z.unknown().optional() }))
    .optional(),
  /** Asks every model call again, but for these slots. */
  redrawExcept: z.array(z.string()).optional(),
  options: OptionChanges.optional(),
  /** The branch's own templates and tools (the default), or those of the prompt folder and the server now. */
  prompts: z.enum(['recorded', 'today']).optional(),
  /** Gives the host's tool server to a branch that had none. */
  adoptTools: z.boolean().optional(),
  /** Makes it an experiment of this name: kept, but never the newest branch. */
  experiment: z.string().optional(),
  /** Asks every call again. */
  freshTrial: z.boolean().optional(),
});
export type Change = z.infer<typeof Change>;

export type Draft = Awaited<ReturnType<typeof draftBranch>>;

export async function draftBranch(host: Host, run: LoadedRun, change: Change, signal?: AbortSignal) {
  const { history } = run;
  const agent = agentOf(history.header);
  const parent = findBranch(history, change.branch);
  const { edits, advice } = editsFor(host, run, parent, change.edits ?? []);
  const options = changedOptions(host, agent, history.header, change.options, optionsOf(parent));
  // An edit keeps the tools that its branch had, and so has no need of their server.
  if (options.tools ? change.prompts === 'today' : change.adoptTools)
    options.tools = await todaysTools(host, options.tools, signal);
  if (change.prompts === 'today') options.geometryFiles = await todaysGeometryFiles(host, run, options.geometryFiles);
  const { templates, texts } = change.prompts === 'today' ? todaysTemplates(host, agent) : { ...parent, texts: [] };
  const retaken = retakesFor(host, history, parent, change.retakes ?? []);
  const isOutdated = (older: Retake) =>
    retaken.some(({ node }) => parent.visits.get(node)?.effect?.slot === older.slot);
  const retakes = [...settledRetakes(parent).filter((older) => !isOutdated(older)), ...retaken];
  if (change.redrawExcept) retakes.push({ node: '*', count: nextRetakeCount(history), except: change.redrawExcept });

  const changes = [
    ...unique(edits.map(({ node }) => `edited ${idOf(node)}`)),
    ...(change.release ?? []).map((node) => `released ${node}`),
    ...(change.retakes ?? []).map(({ node, model, planted }) =>
      planted === undefined ? `retook ${node}${model ? ` with ${model}` : ''}` : `injected a fault into ${node}`,
    ),
    ...(change.redrawExcept ? ['asked again'] : []),
    ...differences(parent.templates, templates).map(({ path }) => `new ${path} prompt`),
    ...unique(differences(optionsOf(parent), options).map(({ path }) => `other ${path.split('.')[0] ?? ''}`)),
    ...(change.freshTrial ? ['new trial'] : []),
  ];
  const kind = change.experiment === undefined ? (edits.length > 0 ? 'edit' : 'rerun') : 'try';
  const trials = [...history.branches.values()].map(({ trial }) => trial ?? history.header.trial);
  const branch: BranchEntry = {
    type: 'branch',
    id: `${kind}-${history.branches.size}`,
    parent: parent.id,
    label: brief(changes.join(', ') || 'no change'),
    created: new Date().toISOString(),
    madeBy: madeByAll(modelsOf(options, retakes)),
    options,
    templates,
    edits: inheritEdits(unreleased(parent, change.release ?? []), edits),
    retakes,
    experiment: change.experiment,
    trial: change.freshTrial ? Math.max(...trials) + 1 : parent.trial,
  };
  return {
    parent,
    branch,
    /** Entries to write before the branch. */
    texts: texts.filter(({ digest }) => !history.texts.has(digest)),
    advice,
    unchanged: changes.length === 0,
    /** Nothing changes and the parent never ended, so it goes on in place. */
    resumes: !isFinished(parent) && changes.length === 0 && change.experiment === undefined,
  };
}

function unreleased(parent: Branch, nodes: readonly string[]) {
  const released = nodes.flatMap((node) => {
    // A stale edit has no node in the branch, so it also goes by the name that it was made under.
    const own = parent.edits.filter(
      (edit) => edit.key === visitAt(parent, node)?.key || `${edit.node}@`.startsWith(`${node}@`),
    );
    if (own.length === 0)
      throw inputError(`${node} has no edit in branch ${parent.id}.`, '"retac show" lists the edits.');
    return own;
  });
  return parent.edits.filter((edit) => !released.includes(edit));
}

function retakesFor(host: Host, history: History, parent: Branch, wanted: NonNullable<Change['retakes']>) {
  return wanted.flatMap(({ node, model, planted }) => {
    const calls = effectsBehind(parent, findVisit(parent, node));
    if (calls.length === 0) {
      throw inputError(
        `${node} is worked out by code, so there is no call to ask again.`,
        'Retake a node that it reads.',
      );
    }
    const using = model === undefined ? undefined : host.models.spec(model);
    const count = nextRetakeCount(history);
    return calls.map(({ ref, effect }): Retake => ({
      node: ref,
      count,
      planted,
      using: effect?.paid ? using : undefined,
    }));
  });
}
