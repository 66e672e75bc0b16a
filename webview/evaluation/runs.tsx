import { useEffect, useState } from 'react';
import type { Listing, Overview } from '../../src/evaluation-protocol';
import type { Filter } from '../../src/evaluation/reports/listing';
import { Button, Dropdown, IconButton, TextInput } from '../controls';
import { words } from '../names';
import { counted } from './header';
import { Answer, RunLink, RunList } from './run-list';
import { attempt, host, setState, useStore } from './state';

export const PAGE = 200;

export function Runs({ overview }: { overview: Overview }) {
  const { choices, trials, trusted, wrongBelow } = overview;
  const filter = useStore((state) => state.filter);
  const [most, setMost] = useState(PAGE);
  const [listing, setListing] = useState<Listing>();
  // The host answers in order, so the last listing is the newest.
  useEffect(() => void host.list({ filter, most }).then(setListing), [filter, most, overview]);

  function narrow(change: Partial<Filter>) {
    setMost(PAGE);
    setState({ filter: { ...filter, ...change } });
  }
  const options = (any: string, values: string[], spell = (text: string) => text) => [
    { value: '', text: any },
    ...values.map((value) => ({ value, text: spell(value) })),
  ];
  const [hasVariants, hasTasks] = [choices.variants.length > 1, choices.tasks.length > 1];
  const isEmpty = !listing?.runs;
  return (
    <div className="stack">
      <div className="filters">
        <Dropdown
          label="Kind"
          value={filter.kind}
          options={choices.kinds.map((kind) => ({ value: kind, text: kind }))}
          onChange={(kind) => narrow({ kind: kind as Filter['kind'] })}
        />
        {hasVariants && (
          <Dropdown
            label="Method"
            value={filter.variant}
            options={options('All methods', choices.variants)}
            onChange={(variant) => narrow({ variant })}
          />
        )}
        {hasTasks && (
          <Dropdown
            label="Task"
            value={filter.task}
            options={options('All tasks', choices.tasks, words)}
            onChange={(task) => narrow({ task })}
          />
        )}
        <div className="search">
          <TextInput
            label="Search"
            icon="search"
            placeholder="Id, scene or words"
            value={filter.words}
            onChange={(text) => narrow({ words: text })}
          />
        </div>
      </div>
      <div className="actions">
        <span className="quiet tally" role="status">
          {listing && `${counted(listing.runs, 'run')} of ${counted(listing.questions, 'question')}`}
        </span>
        <IconButton
          icon="save"
          text="Save ids"
          label="Save these questions' ids, for retac eval --ids"
          disabled={isEmpty}
          onClick={() => attempt(host.saveIds({ of: filter }))}
        />
        <IconButton
          icon="tag"
          text="Annotate"
          label="Label where these wrong answers first went wrong"
          disabled={isEmpty || !trusted}
          onClick={() => attempt(host.command({ command: 'retac.annotateEvaluation', filter }))}
        />
        <IconButton
          icon="beaker"
          text="Find first errors"
          label="Look for these wrong answers' first errors by experiment. It quotes the cost first"
          disabled={isEmpty || !trusted}
          onClick={() => attempt(host.command({ command: 'retac.blameEvaluation', filter }))}
        />
      </div>
      <RunList
        label="Runs"
        columns={[
          'Id',
          'Question',
          hasTasks && 'Task',
          hasVariants && 'Method',
          trials > 1 && 'Trial',
          'Answer',
          'Truth',
          'Status',
          'Calls',
        ]}
      >
        {listing?.shown.map((run) => (
          <tr key={JSON.stringify([run.question, run.variant, run.trial])}>
            <td className="quiet" title={run.question}>
              {run.question}
            </td>
            <td className="question" title={run.text}>
              <RunLink to={run}>{run.text}</RunLink>
              {run.status === 'FAILED' && <small>{run.note}</small>}
            </td>
            {hasTasks && <td>{words(run.task)}</td>}
            {hasVariants && <td>{run.variant}</td>}
            {trials > 1 && <td>{run.trial + 1}</td>}
            <td>
              <Answer of={run} wrongBelow={wrongBelow} />
            </td>
            <td>{run.truth}</td>
            <td title={run.note}>{run.status}</td>
            <td>{run.cost.calls}</td>
          </tr>
        ))}
      </RunList>
      {listing && listing.runs > most && <Button onClick={() => setMost(2 * most)}>Show More</Button>}
      <p className="notes">A number is wrong when its score, in brackets, is under {wrongBelow}.</p>
    </div>
  );
}
