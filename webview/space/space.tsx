import { useEffect, useMemo, useRef, useState, type KeyboardEvent } from 'react';
import type { DrawnPoints } from '../../src/geometry/drawn-points';
import type { Snapshot } from '../../src/protocol';
import { Dropdown, Icon, IconButton, Notice } from '../controls';
import { FrameAside } from '../frames/frames';
import { useSightings } from '../frames/use-sightings';
import { host } from '../host';
import { select } from '../state/actions';
import { getState, setState, useStore, type Answer } from '../state/store';
import { answerOf } from '../state/sync';
import { describeScene } from './legend';
import { loadStage } from './load-stage';
import { framesOf, scenesOf, type Drawn, type Scene } from './scenes';
import type { Stage } from './stage/stage';

function pick({ shape, node }: Drawn) {
  const frames = framesOf(shape);
  const frame = frames.find((id) => id === getState().frame) ?? frames[0];
  if (shape.kind === 'camera') setState({ frame });
  else select(node, frame === undefined ? {} : { frame });
}

// Both outlive the panel, so that coming back to its tab costs nothing and finds the camera where it was.
let stage: Promise<Answer<Stage>> | undefined;
let lastCloud: { cloud: string; points: Promise<Answer<DrawnPoints>> } | undefined;

function useStage() {
  const [answer, setAnswer] = useState<Answer<Stage>>({});
  useEffect(() => void (stage ??= answerOf(loadStage(pick))).then(setAnswer), []);
  return answer;
}

function usePoints(cloud: string | undefined): Answer<DrawnPoints> {
  const [answer, setAnswer] = useState<Answer<DrawnPoints> & { cloud?: string }>({});
  useEffect(() => {
    if (cloud === undefined) return;
    const asked = (lastCloud =
      lastCloud?.cloud === cloud ? lastCloud : { cloud, points: answerOf(host.points({ cloud })) });
    void asked.points.then((given) => {
      if (lastCloud?.cloud === cloud) setAnswer({ ...given, cloud });
      if (lastCloud === asked && given.error !== undefined) lastCloud = undefined;
    });
  }, [cloud]);
  return answer.cloud === cloud ? answer : {};
}

export function Space({ snapshot }: { snapshot: Snapshot }) {
  const { nodes } = snapshot.view;
  const selected = useStore((state) => state.selected);
  const scenes = useMemo(() => scenesOf(nodes, selected), [nodes, selected]);
  // The user's choice holds until another node is selected.
  const [choice, setChoice] = useState<{ name: string; selected: string | undefined }>();
  const chosen = choice?.selected === selected ? choice?.name : undefined;
  const scene = scenes.find(({ coordinate_frame }) => coordinate_frame === chosen) ?? scenes[0];
  if (!scene) return <p className="quiet">Nothing in this branch has a place in 3D.</p>;
  const names = scenes.map(({ coordinate_frame }) => coordinate_frame).sort();
  return (
    <div className="space">
      <div className="scene">
        <SceneView snapshot={snapshot} scene={scene} />
        {names.length > 1 && (
          <Dropdown
            label="Coordinate frame"
            value={scene.coordinate_frame}
            options={names.map((name) => ({ value: name, text: name }))}
            onChange={(name) => setChoice({ name, selected })}
          />
        )}
      </div>
      <FrameAside snapshot={snapshot} />
    </div>
  );
}

function SceneView({ snapshot, scene }: { snapshot: Snapshot; scene: Scene }) {
  const { value: stage, error: failure } = useStage();
  const { value: points, error: missing } = usePoints(scene.cloud);
  const { frame, colourOf, stepFrame } = useSightings(snapshot);
  const holder = useRef<HTMLDivElement>(null);
  const [gridStep, setGridStep] = useState<number>();
  useEffect(() => {
    if (stage) holder.current?.append(stage.element);
  }, [stage]);
  useEffect(() => {
    const drawing = requestAnimationFrame(() =>
      setGridStep(stage?.show({ scene, frame: frame?.id, colourOf }, points)),
    );
    return () => cancelAnimationFrame(drawing);
  }, [stage, scene, frame, colourOf, points]);

  const [fit, lookDown] = [() => stage?.look('whole'), () => stage?.look('above')];
  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const keys: Partial<Record<string, () => void>> = {
      '0': fit,
      b: lookDown,
      PageUp: () => stepFrame(-1),
      PageDown: () => stepFrame(1),
    };
    const action = keys[event.key];
    action?.();
    if (action ?? stage?.press(event)) event.preventDefault();
  }

  const isLoading = scene.cloud !== undefined && !points && missing === undefined;
  const noWebGl = stage?.hasWebGl === false ? 'WebGL is not available here, so the points are not drawn.' : undefined;
  const warning = failure ?? noWebGl ?? missing ?? scene.camera_doubt;
  return (
    <>
      <div
        className="holder"
        ref={holder}
        role="group"
        tabIndex={0}
        aria-label="3D view. Arrow keys orbit, and pan with Shift; plus and minus zoom; Tab goes through the labels."
        aria-busy={isLoading}
        onKeyDown={onKeyDown}
      />
      {warning !== undefined && <Notice severity="warning" text={warning} />}
      <p className="legend" role="status">
        {isLoading && <Icon name="loading" />}
        {isLoading ? 'Loading the points' : describeScene(scene, noWebGl ? {} : { points, gridStep })}
      </p>
      <div className="scene-tools">
        <IconButton icon="screen-full" text="Fit" label="Fit the whole scene (0)" onClick={fit} />
        <IconButton icon="map" text="Bird's-eye" label="Look from straight above (B)" onClick={lookDown} />
      </div>
    </>
  );
}
