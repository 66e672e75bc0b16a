import { useEffect, useRef } from 'react';
import { withEdits } from '../../src/graph/edits';
import type { JsonSchema } from '../../src/json-schema';
import type { NodeView } from '../../src/runs/view';
import { Button, Notice } from '../controls';
import { edit, release, runCommand } from '../state/actions';
import { draftOf, isLocked, setState, useStore } from '../state/store';
import { EditorContext, Fields } from './form';
import { json } from '../../src/json';

export function Value({ node, schema }: { node: NodeView; schema: JsonSchema | undefined }) {
  const draft = useStore(draftOf);
  const locked = useStore(isLocked);
  const box = useStore((state) => state.box);
  const wantsForm = useStore((state) => state.wantsForm);
  const form = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!wantsForm) return;
    // The controls draw their insides a frame after they are added.
    const frame = requestAnimationFrame(() => {
      form.current?.querySelector<HTMLElement>('.control, button:enabled, summary')?.focus();
      setState({ wantsForm: false });
    });
    return () => cancelAnimationFrame(frame);
  }, [wantsForm]);

  if (node.value === undefined) return <p className="quiet">It has no value{node.state === 'running' && ' yet'}.</p>;
  const edits = draft.edits.filter((one) => one.node === node.ref);
  const isReleased = draft.release.includes(node.ref);
  const editor = {
    set: (path: string, value: unknown, typed?: boolean) => edit(node, path, value, typed),
    changed: edits.map(({ path }) => path),
    readOnly: locked || isReleased,
    openSource: () => runCommand('inspector', 'retac.editCode', node.ref),
    opened: box && `detections.${box.index}`,
  };
  return (
    <div className="stack" ref={form}>
      {schema && (
        <EditorContext value={editor}>
          <Fields path="" schema={schema} value={withEdits(node.value, edits)} />
        </EditorContext>
      )}
      {node.edited && (
        <Notice severity="info" text={`You set ${node.edited.join(', ')}.`}>
          <Button
            title="Drop the edit, and restore what the run gave"
            disabled={locked || isReleased}
            onClick={() => release(node.ref)}
          >
            Release
          </Button>
        </Notice>
      )}
      <details open={!schema}>
        <summary>Whole value{!schema && ' (not editable)'}</summary>
        <pre>{json(node.value)}</pre>
      </details>
    </div>
  );
}
