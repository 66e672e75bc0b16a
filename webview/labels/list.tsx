import type { Annotation, LabelView } from '../../src/annotation/view';
import { describeFault, describeTarget } from '../../src/annotation/wording';
import type { Snapshot } from '../../src/protocol';
import { Button, Icon, IconButton } from '../controls';
import { json } from '../../src/json';
import { runCommand } from '../state/actions';
import { adopted, annotate, goTo, save, showInspector, withdraw } from './actions';
import { canLabel, proposalsIn, useSelection } from './store';
import { Tag } from './tags';

interface Props {
  snapshot: Snapshot;
  annotation: Annotation;
  label: LabelView;
  /** Says what it is on, where that is not plain. */
  named: boolean;
}

function LabelCard({ snapshot, annotation, label, named }: Props) {
  const { author, mine, finding, target, about, branch } = label;
  const { note, evidence = [], rightAction, rightValue = {}, basedOn } = finding;
  const source = annotation.labels.find(({ id }) => id === basedOn);
  const isOpen = canLabel(snapshot) && proposalsIn(annotation).includes(label);
  const rights = [
    ...(rightAction === undefined ? [] : [rightAction]),
    ...Object.entries(rightValue).map(([path, value]) => `${path} = ${json(value)}`),
  ];
  return (
    <li className="label-card">
      <div className="title">
        <Tag label={label} />
        {named && target && (
          <button type="button" className="link" onClick={() => goTo(target)}>
            {describeTarget(target)}
          </button>
        )}
        {!target && about}
        <span className="quiet">{author}</span>
        {mine && target && canLabel(snapshot) && (
          <IconButton icon="edit" label={`Change your label on ${about}`} onClick={() => annotate(target)} />
        )}
        {mine && canLabel(snapshot) && (
          <IconButton icon="trash" label={`Withdraw your label on ${about}`} onClick={() => void withdraw(label)} />
        )}
      </div>
      <b>{describeFault(annotation.taxonomy, finding)}</b>
      {rights.length > 0 && <p>Right: {rights.join('; ')}</p>}
      {note && <p className="note-text">{note}</p>}
      {/* Before the evidence, which may be longer than the inspector has room for. */}
      {isOpen && target && (
        <div className="buttons">
          <Button primary onClick={() => void save(target, adopted(label))}>
            Accept
          </Button>
          <Button onClick={() => annotate(target, adopted(label))}>Change</Button>
        </div>
      )}
      {evidence.map((line, index) => (
        <p key={index} className="quiet">
          {line}
        </p>
      ))}
      {source && <p className="quiet">After a proposal by {source.author}.</p>}
      {!target && <p className="quiet">Made on branch {branch}. What it is about is not among the nodes shown here.</p>}
    </li>
  );
}

/** In the inspector: the button that labels the selection, and the labels on `node`. With none, the run's own and its first errors. */
export function LabelsOn({ snapshot, node }: { snapshot: Snapshot; node?: string }) {
  const { annotation, view } = snapshot;
  const selection = useSelection(snapshot);
  const target = node === undefined ? {} : selection;
  if (!annotation) return null;
  const isRunning = view.nodes.some(({ ref, state }) => ref === target.node && state === 'running');
  const labels = annotation.labels.filter(
    (label) =>
      label.target && (label.target.node === node || (node === undefined && label.finding.verdict === 'first-error')),
  );
  const text = target.box ? 'Annotate the box' : target.node === undefined ? 'Annotate the run' : 'Annotate';
  return (
    <div className="labels-on">
      {!snapshot.exported && (
        <IconButton
          icon="tag"
          text={text}
          label={`Say what went wrong here${snapshot.queue ? '' : ' (A)'}`}
          disabled={!canLabel(snapshot) || isRunning}
          onClick={() => annotate(target)}
        />
      )}
      {labels.length > 0 && (
        <ul aria-label="Labels">
          {labels.map((label) => (
            <LabelCard
              key={label.id}
              {...{ snapshot, annotation, label }}
              named={node === undefined || label.target?.frame !== undefined}
            />
          ))}
        </ul>
      )}
    </div>
  );
}

/** The dock's tab: every label of the run, from any branch. */
export function Labels({ snapshot }: { snapshot: Snapshot }) {
  const { annotation, exported, queue } = snapshot;
  if (!annotation) return null;
  return (
    <div className="stack all-labels">
      {annotation.labels.length === 0 && (
        <p className="quiet">This run has no labels. Select a node, a frame or a box, and choose Annotate.</p>
      )}
      <ul aria-label="Labels of this run">
        {annotation.labels.map((label) => (
          <LabelCard key={label.id} {...{ snapshot, annotation, label }} named />
        ))}
      </ul>
      {!exported && !queue && (
        <div className="buttons">
          <IconButton
            icon="graph"
            text="Report"
            label="Failures by stage, and agreement"
            onClick={() => runCommand('header', 'retac.labelReport')}
          />
          <IconButton
            icon="list-tree"
            text="Edit taxonomy"
            label="Change the stages and categories"
            disabled={!snapshot.trusted}
            onClick={() => runCommand('header', 'retac.editTaxonomy')}
          />
        </div>
      )}
    </div>
  );
}

/** In the header: where each author puts the first error. */
export function FirstErrors({ snapshot: { annotation } }: { snapshot: Snapshot }) {
  const open = proposalsIn(annotation);
  return annotation?.labels.map((label) => {
    const { id, target, finding, author, madeBy } = label;
    if (!target || finding.verdict !== 'first-error' || (madeBy !== 'person' && !open.includes(label))) return null;
    return (
      <span key={id} className="first-error">
        <Icon name={madeBy === 'person' ? 'tag' : 'hubot'} />
        {author} {madeBy === 'person' ? 'blames' : 'proposes'}{' '}
        <button type="button" className="link" onClick={() => (goTo(target), showInspector())}>
          {describeTarget(target)}
        </button>
      </span>
    );
  });
}
