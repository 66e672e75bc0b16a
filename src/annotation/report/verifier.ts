import { share, type Table } from '../../evaluation/reports/table';
import { groupBy, unique } from '../../lists';
import { count } from '../../text';
import { byPerson } from '../authors';
import { inOrder, runCount, stageTitle, weighed, weightOf } from './breakdown';
import { firstErrorsIn, type Study } from './study';

const MEASURES = {
  objected: 'Objects, %',
  sameStage: 'Right stage, %',
  sameNode: 'Right node, %',
  everNode: 'Right node at any time, %',
};

/** The verifier's own localization, scored against people's labels. */
export function verifierOf({ runs, taxonomy }: Study): Table {
  const labelled = runs.filter((run) => firstErrorsIn(run).some(byPerson));
  const scored = labelled.flatMap(({ localizations }) => weighed(localizations.filter(({ checked }) => checked)));
  const byStage = groupBy(scored, ({ stage }) => stage);
  const stages = unique(
    inOrder(
      taxonomy,
      [...byStage.keys()].map((stage) => ({ stage, category: null })),
    ),
  );
  const row = (title: string, own: typeof scored) => [
    title,
    runCount(weightOf(own)),
    ...(Object.keys(MEASURES) as (keyof typeof MEASURES)[]).map((measure) =>
      share(weightOf(own.filter((one) => one[measure])), weightOf(own)),
    ),
  ];
  const unfound = labelled.filter(({ localizations }) => localizations.length === 0).length;
  const unchecked = labelled.length - unfound - Math.round(weightOf(scored));
  return {
    name: 'verifier',
    title: "The verifier against people's labels",
    columns: ['Labelled stage', 'Runs', ...Object.values(MEASURES)],
    rows: [
      ...stages.map(({ stage }) => row(stageTitle(taxonomy, stage), byStage.get(stage) ?? [])),
      ...(scored.length > 0 ? [row('All', scored)] : []),
    ],
    notes: [
      'It objects when any criterion does not pass. The stage and the node are those of the first such criterion.',
      ...(unchecked > 0 ? [`${count(unchecked, 'run')} that no verifier checked left out.`] : []),
      ...(unfound > 0 ? [`${count(unfound, 'run')} whose file was not found left out.`] : []),
    ],
  };
}
