import { isQuantity, numericColumns, sourcesOf, spellCell, spellInterval } from '../../src/evaluation/reports/table';
import type { Cell, Table } from '../../src/evaluation/reports/table';
import { IconButton } from '../controls';
import { classes } from '../names';
import { attempt, host } from './state';

const minus = (number: string) => number.replaceAll('-', '−');

function Value({ cell }: { cell: Cell }) {
  if (!isQuantity(cell)) return spellCell(cell);
  return (
    <>
      <span className={classes(cell.best && 'best')}>{minus(spellCell(cell))}</span>
      {cell.interval && <small>{minus(spellInterval(cell))}</small>}
    </>
  );
}

/** Set as papers set theirs: three rules, and a row's name only where it differs from the one above. */
export function ReportTable({ table }: { table: Table }) {
  const { title, columns, rows, notes } = table;
  const numeric = numericColumns(table);
  const repeats = (row: number, column: number) =>
    !numeric[column] && rows[row]?.slice(0, column + 1).every((cell, at) => cell === rows[row - 1]?.[at]);
  return (
    <section className={`report ${table.name}`}>
      <div className="caption">
        <h2>{title}</h2>
        <IconButton
          icon="export"
          label={`Save the table "${title}"`}
          onClick={() => attempt(host.saveTables({ titles: [title] }))}
        />
      </div>
      <div className="scrolls" role="group" aria-label={title} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map((name, column) => (
                <th key={column} scope="col" className={classes(numeric[column] && 'number')}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((cells, row) => (
              <tr key={row}>
                {cells.map((cell, column) => (
                  <td key={column} className={classes(numeric[column] && 'number')}>
                    <span className={classes(repeats(row, column) && 'unseen')}>
                      <Value cell={cell} />
                    </span>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p className="notes">{notes.join(' ')}</p>
    </section>
  );
}

export function Sources({ tables }: { tables: readonly Table[] }) {
  return (
    <section className="sources">
      <h2>Sources</h2>
      <ul className="notes">
        {sourcesOf(tables).map((source) => (
          <li key={source}>{source}</li>
        ))}
      </ul>
    </section>
  );
}
