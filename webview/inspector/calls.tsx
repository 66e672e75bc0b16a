// What was sent and what came back, exactly, and always as text.
import type { ReactNode } from 'react';
import { costOfTries } from '../../src/graph/cost';
import type { Try } from '../../src/graph/entries';
import type { PromptRequest } from '../../src/models/model';
import type { Inspection, Snapshot } from '../../src/protocol';
import { Icon } from '../controls';
import { Picture, timeOf } from '../frames/picture';
import { words } from '../names';
import { setState } from '../state/store';
import { describeCost } from '../../src/runs/wording';
import { json } from '../../src/json';
import { Marked } from './marked';

type Call = Inspection['calls'][number];

function EachCall({ calls, children }: { calls: Call[]; children: (call: Call) => ReactNode }) {
  if (calls.length === 0) return <p className="quiet">Code works this node out: no call is behind it.</p>;
  return calls.map((call, index) => (
    <div key={index} className="stack call">
      <h3>
        {words(call.name)}{' '}
        <span className="quiet">
          {call.paid ? describeCost(call.cost) : call.ms !== undefined && `${(call.ms / 1000).toFixed(1)} s`}
        </span>
      </h3>
      {children(call)}
    </div>
  ));
}

function SentFrame({
  sent,
  snapshot: { view, pictures },
}: {
  sent: PromptRequest['frames'][number];
  snapshot: Snapshot;
}) {
  const { id, digest, marking } = sent;
  const frame = view.frames.find((one) => one.id === id);
  return (
    <button
      type="button"
      className={marking && 'marked'}
      title={`Frame ${id} ${timeOf(sent)}`}
      aria-label={`Show frame ${id}${marking ? `, which was sent ${marking.crop ? 'cropped' : 'with boxes'}` : ''}`}
      onClick={() => setState({ frame: id, dockTab: 'Frames' })}
    >
      {marking && frame ? (
        <Marked frame={frame} marking={marking} pictures={pictures} />
      ) : (
        <Picture digest={digest} pictures={pictures} />
      )}
      <b>{id}</b>
    </button>
  );
}

export function Requests({ calls, snapshot }: { calls: Call[]; snapshot: Snapshot }) {
  return (
    <EachCall calls={calls}>
      {({ prompt, request }) =>
        prompt ? (
          <>
            <div className="sent-frames">
              {prompt.frames.map((sent) => (
                <SentFrame key={sent.id} sent={sent} snapshot={snapshot} />
              ))}
            </div>
            <pre>{prompt.prompt}</pre>
            <details>
              <summary>Model and settings</summary>
              <pre>{json(prompt.model)}</pre>
            </details>
            <details>
              <summary>Reply schema</summary>
              <pre>{json(prompt.schema)}</pre>
            </details>
          </>
        ) : (
          <pre>{json(request)}</pre>
        )
      }
    </EachCall>
  );
}

export function Replies({ calls }: { calls: Call[] }) {
  return (
    <EachCall calls={calls}>
      {({ tries, paid }) =>
        tries.length === 0 ? (
          <p className="quiet">{paid ? 'No reply has come.' : "An operation's result is its record: see Value."}</p>
        ) : (
          tries.map((one, index) => <Reply key={index} reply={one} number={index + 1} />)
        )
      }
    </EachCall>
  );
}

function Reply({ reply: one, number }: { reply: Try; number: number }) {
  const { outcome, reply, thoughts, error } = one;
  const isAccepted = outcome === 'accepted';
  return (
    <>
      <p className="try">
        <Icon name={isAccepted ? 'pass' : 'error'} className={isAccepted ? 'good' : 'bad'} />
        <span>
          <b>
            Try {number}: {outcome}.
          </b>{' '}
          {error} <span className="quiet">{describeCost(costOfTries([one]))}</span>
        </span>
      </p>
      {thoughts && (
        <details>
          <summary>Thoughts</summary>
          <pre>{thoughts}</pre>
        </details>
      )}
      {reply !== null && <pre>{reply}</pre>}
    </>
  );
}
