import type { Overview } from '../../src/evaluation-protocol';
import { IconButton } from '../controls';
import { ReportTable, Sources } from './report-table';
import { attempt, host } from './state';

export function Summary({ overview: { tables, charts } }: { overview: Overview }) {
  const [scores, ...others] = tables;
  return (
    <div className="sheet">
      {scores && <ReportTable table={scores} />}
      {charts.map(({ name, title, svg }) => (
        <figure key={name}>
          <figcaption className="caption">
            <h2>{title}</h2>
            <IconButton
              icon="export"
              label={`Save "${title}" as SVG`}
              onClick={() => attempt(host.saveChart({ name }))}
            />
          </figcaption>
          {/* `chartSvg` escapes every text, and the page's policy runs no inline script. */}
          <div dangerouslySetInnerHTML={{ __html: svg }} />
        </figure>
      ))}
      {others.map((table) => (
        <ReportTable key={table.name} table={table} />
      ))}
      <Sources tables={tables} />
    </div>
  );
}
