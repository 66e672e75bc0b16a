import type { ReactNode } from 'react';
import { idOf } from '../src/graph/history';
import { Button, Notice } from './controls';
import { runCommand, select } from './state/actions';
import { useStore, type Place } from './state/store';

const ABOUT_THE_ENDPOINT = /\bchoose (a |a vision )?model|\bendpoint|another model/i;

export function ErrorNotice({ message, place, children }: { message: string; place: Place; children?: ReactNode }) {
  return (
    <Notice severity="error" text={message}>
      {ABOUT_THE_ENDPOINT.test(message) && (
        <Button onClick={() => runCommand(place, 'retac.chooseModel')}>Choose Model</Button>
      )}
      {children}
    </Notice>
  );
}

/** The failure of what the user last did at `place`. */
export function Problem({ place }: { place: Place }) {
  const problem = useStore((state) => state.problem);
  return problem?.place === place && <ErrorNotice {...problem} />;
}

export function NodeLink({ to, children }: { to: string; children?: ReactNode }) {
  return (
    <button type="button" className="link" onClick={() => select(to)}>
      {children ?? idOf(to)}
    </button>
  );
}
