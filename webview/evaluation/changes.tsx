import { useState } from 'react';
import type { Overview } from '../../src/evaluation-protocol';
import type { Changed } from '../../src/evaluation/reports/compare';
import { Button, IconButton } from '../controls';
import { ReportTable, Sources } from './report-table';
import { Answer, RunLink, RunList } from './run-list';
import { PAGE } from './runs';
import { attempt, host, useStore } from './state';

export function Changes({ overview }: { overview: Overview }) {
  const against = useStore((state) => state.against);
  return (
    <div className="sheet">
      <div className="actions">
        <span className="tally">
          {against
            ? `Against ${against.name}`
            : 'Pair this evaluation with another, to see what was fixed and what broke.'}
        </span>
        <Button icon="git-compare" onClick={() => attempt(host.pickRival({}))}>
          Compare with…
        </Button>
      </div>
      {against && (
        <>
          {against.tables.map((table) => table.name === 'change' && <ReportTable key={table.title} table={table} />)}
          <Questions overview={overview} kind="fixed" all={against.changed} />
          <Questions overview={overview} kind="broke" all={against.changed} />
          <Sources tables={against.tables} />
        </>
      )}
    </div>
  );
}

function Questions({ overview, kind, all }: { overview: Overview; kind: Changed['change']; all: Changed[] }) {
  const [most, setMost] = useState(PAGE);
  const own = all.filter(({ change }) => change === kind);
  const title = kind === 'fixed' ? 'Fixed' : 'Broke';
  const hasVariants = overview.choices.variants.length > 1;
  return (
    <section className="changed">
      <div className="caption">
        <h2>
          {title}: {own.length}
        </h2>
        <IconButton
          icon="save"
          text="Save ids"
          label="Save these questions' ids, for retac eval --ids"
          disabled={own.length === 0}
          onClick={() => attempt(host.saveIds({ of: kind }))}
        />
      </div>
      {own.length > 0 && (
        <RunList label={title} columns={['Id', 'Question', hasVariants && 'Method', 'Before', 'After', 'Truth']}>
          {own.slice(0, most).map(({ question, before, after }) => (
            <tr key={JSON.stringify([question, after.variant])}>
              <td className="quiet" title={question}>
                {question}
              </td>
              <td className="question" title={after.text}>
                <RunLink to={after}>{after.text}</RunLink>
              </td>
              {hasVariants && <td>{after.variant}</td>}
              <td>
                <RunLink to={before} earlier>
                  <Answer of={before} wrongBelow={overview.wrongBelow} />
                </RunLink>
              </td>
              <td>
                <Answer of={after} wrongBelow={overview.wrongBelow} />
              </td>
              <td>{after.truth}</td>
            </tr>
          ))}
        </RunList>
      )}
      {own.length > most && <Button onClick={() => setMost(2 * most)}>Show More</Button>}
    </section>
  );
}
