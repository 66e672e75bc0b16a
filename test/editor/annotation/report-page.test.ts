import { expect, test } from 'vitest';
import { labelReportOf } from '../../../src/annotation/report/report';
import { studyOf } from '../../../src/annotation/report/study';
import { reportHtml } from '../../../src/editor/annotation/report-page';
import { firstError, open, RUN, workspace } from '../../annotation/support';

test("a label file's words never become markup, or a link to a command", () => {
  const host = workspace();
  const words = '<a href="command:x">';
  host.labels.add({ annotator: words, madeBy: 'model' }, open(RUN), firstError(words, words));
  const page = { ...labelReportOf(studyOf(host, [])), title: words, warnings: [words], links: [] };
  const html = reportHtml(page, 'styles.css', 'self');
  expect(html).toContain('(model-labelled)');
  expect(html).not.toContain('<a ');
});
