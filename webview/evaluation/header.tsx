import type { Overview } from '../../src/evaluation-protocol';
import { count, listed } from '../../src/text';
import { Button, Icon, IconButton, Notice } from '../controls';
import { attempt, host, setState, useStore } from './state';

export const counted = (number: number, noun: string) =>
  count(number, noun).replace(/^\d+/, number.toLocaleString('en-US'));

export function Header({ overview }: { overview: Overview }) {
  const { title, name, models, questions, trials, done, total, retriable, running, trusted, tables } = overview;
  const { edited = [], against, problem, tab } = useStore();
  const isIdle = trusted && running === undefined;
  const rerun = () => attempt(host.command({ command: 'retac.rerunEvaluation' }));
  const left = [
    done < total && `${counted(total - done, 'run')} to go`,
    retriable > 0 && `${retriable} failed or hindered`,
  ];
  return (
    <header>
      <div className="asked">
        <h1>{name}</h1>
        <span className="quiet">
          {title} · <b className="maker">{listed(models)}</b> · {counted(questions, 'question')}
          {trials > 1 && ` · ${trials} trials`}
        </span>
      </div>
      <div className="actions">
        <IconButton
          icon="debug-rerun"
          text="Rerun"
          label="Rerun with today's prompts. It quotes the cost first, and pays only for what changed"
          disabled={!isIdle}
          onClick={rerun}
        />
        <IconButton
          icon="export"
          text="Save tables"
          label="Save every table as LaTeX, Markdown, CSV or JSON"
          onClick={() => attempt(host.saveTables({ titles: tables.map((table) => table.title) }))}
        />
      </div>
      <div className="notices">
        {running && (
          <div className="running">
            <Icon name="loading" />
            <progress value={done} max={total} aria-label="Runs done" />
            <span>
              {done.toLocaleString('en-US')} of {counted(total, 'run')}
            </span>
            {running === 'here' && (
              <IconButton
                icon="debug-stop"
                text="Stop"
                label="Stop; it can be resumed"
                onClick={() => attempt(host.cancel({}))}
              />
            )}
          </div>
        )}
        {!running && left.some(Boolean) && (
          <Notice severity="warning" text={`${left.filter(Boolean).join(', ')}.`}>
            <Button disabled={!isIdle} onClick={() => attempt(host.command({ command: 'retac.resumeEvaluation' }))}>
              Resume
            </Button>
          </Notice>
        )}
        {isIdle && edited.length > 0 && (
          <Notice severity="info" text={`Today's prompt differs for ${listed(edited)}.`}>
            <Button onClick={rerun}>Rerun This Evaluation</Button>
          </Notice>
        )}
        {against && tab !== 'Changes' && (
          <Notice severity="info" text={`Against ${against.name}: ${against.verdict}`}>
            <Button onClick={() => setState({ tab: 'Changes' })}>Show Changes</Button>
          </Notice>
        )}
        {problem !== undefined && <Notice severity="error" text={problem} />}
      </div>
    </header>
  );
}
