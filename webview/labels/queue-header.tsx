import { useEffect } from 'react';
import type { Annotation } from '../../src/annotation/view';
import { describeTarget } from '../../src/annotation/wording';
import type { Snapshot } from '../../src/protocol';
import { spellAnswer } from '../../src/runs/wording';
import { count } from '../../src/text';
import { Icon, IconButton, Notice, TextInput } from '../controls';
import { focusGraph } from '../focus';
import { Asked, FirstFailure } from '../header/header';
import { Truth } from '../header/truth';
import { classes } from '../names';
import { Problem } from '../notice';
import { useStore } from '../state/store';
import { FirstErrors } from './list';
import { offersFor, steer, type Offer } from './queue-actions';
import { rightValueOf, useLabelStore, useSelection } from './store';

/** The shown run's own frames load first. */
const FETCH_AHEAD_MS = 300;
const KEY_CAPS: Partial<Record<string, string>> = { PageUp: 'PgUp', PageDown: 'PgDn' };

interface Props {
  snapshot: Snapshot;
  annotation: Annotation;
  queue: NonNullable<Snapshot['queue']>;
}

function useFramesAhead({ pictures, queue }: Snapshot) {
  const addresses = 'folder' in pictures ? queue?.upcoming.map((digest) => `${pictures.folder}/${digest}.jpg`) : [];
  const wanted = addresses?.join('\n');
  useEffect(() => {
    const fetchAll = () => wanted?.split('\n').forEach((src) => src && Object.assign(new Image(), { src }));
    const timer = setTimeout(fetchAll, FETCH_AHEAD_MS);
    return () => clearTimeout(timer);
  }, [wanted]);
}

/** Takes the run editor's header's place: what went wrong, how far the annotator is, and every key. */
export function QueueHeader({ snapshot, annotation, queue }: Props) {
  const { view } = snapshot;
  const { position, done, variant, trial, skipped } = queue;
  const labelled = done.filter(Boolean).length;
  const last = useLabelStore((state) => state.last);
  useFramesAhead(snapshot);
  return (
    <header className="queue">
      <div className="queue-progress">
        <b>
          Failure {position + 1} of {done.length}
        </b>
        <progress value={labelled} max={done.length} aria-label="Labelled" />
        <span role="status">
          {labelled === done.length ? <b>All {labelled} labelled.</b> : `${labelled} labelled.`}{' '}
          <span className="quiet">{last}</span>
        </span>
        {annotation.blind && (
          <span className="status" title="The verifier, what it sent back, and other authors' labels are hidden">
            <Icon name="eye-closed" />
            BLIND
          </span>
        )}
        <span className="quiet">as {annotation.annotator}</span>
        <IconButton
          icon="graph"
          text="Report"
          label="Failures by stage, and agreement"
          onClick={() => void steer('report')}
        />
      </div>
      <Asked view={view} />
      <div className="facts">
        <span>
          Answered <b>{spellAnswer(view.branch.result?.answer, view.choices)}</b>
          {!annotation.blind && <span className="quiet"> {view.branch.status}</span>}
        </span>
        <Truth view={view} />
        <span className="maker" title="Who answered">
          <Icon name="hubot" />
          {view.branch.madeBy}
          <span className="quiet">
            , {variant}
            {trial > 0 && `, trial ${trial}`}
          </span>
        </span>
        <FirstFailure view={view} />
        <FirstErrors snapshot={snapshot} />
      </div>
      <div className="notices">
        {[...view.warnings, ...annotation.warnings].map((text) => (
          <Notice key={text} severity="warning" text={text} />
        ))}
        {skipped.length > 0 && (
          <Notice severity="warning" text={`Left out ${count(skipped.length, 'run')}. ${skipped.at(-1) ?? ''}`} />
        )}
        <Problem place="header" />
      </div>
      <Choices snapshot={snapshot} annotation={annotation} />
    </header>
  );
}

function Choices({ snapshot, annotation }: Omit<Props, 'queue'>) {
  const target = useSelection(snapshot);
  const corrected = useStore((state) => Object.keys(rightValueOf(state, target) ?? {}).join(', '));
  const { stage, note = '' } = useLabelStore();
  const { stages, categories, others } = offersFor(snapshot, annotation, target, stage);
  return (
    <div className="queue-choices">
      <h2>Stage</h2>
      <div role="group" aria-label="Stage">
        <Offers offers={stages} />
      </div>
      <h2>Fault</h2>
      <div role="group" aria-label="Category. Choosing one saves the label." className="faults">
        {categories.length === 0 ? (
          <span className="prompt">
            {target.node === undefined
              ? 'Press the letter on the node where it first goes wrong, or a stage if no node is at fault.'
              : 'Choose a stage for this node.'}
          </span>
        ) : (
          <span>
            in <b>{describeTarget(target)}</b>
            {corrected && <span className="quiet"> (with your {corrected})</span>}
          </span>
        )}
        <Offers offers={categories} />
      </div>
      <h2>Or</h2>
      <div role="group" aria-label="Queue">
        <Offers offers={others} />
        <span className="queue-note" onKeyDown={({ key }) => ['Enter', 'Escape'].includes(key) && focusGraph()}>
          <TextInput
            label="Note"
            placeholder="Saved with the label"
            value={note}
            onChange={(text) => useLabelStore.setState({ note: text })}
          />
        </span>
        <span className="quiet">
          <kbd>,</kbd> <kbd>.</kbd> Frames
        </span>
      </div>
    </div>
  );
}

const Offers = ({ offers }: { offers: Offer[] }) =>
  offers.map(({ key, title, act, chosen }, index) => {
    const isShifted = key !== undefined && /^[A-Z]$/.test(key);
    return (
      <button
        key={index}
        type="button"
        className={classes('offer', chosen && 'chosen')}
        aria-pressed={chosen}
        aria-keyshortcuts={isShifted ? `Shift+${key}` : key}
        disabled={!act}
        onClick={() => (act?.(), key !== '/' && focusGraph())}
      >
        {key && <kbd aria-hidden>{isShifted ? `⇧${key}` : (KEY_CAPS[key] ?? key)}</kbd>}
        {title}
      </button>
    );
  });
