import { useEffect, useState } from 'react';
import type { Inspection, Snapshot } from '../../src/protocol';
import type { NodeView } from '../../src/runs/view';
import { host } from '../host';
import type { Answer } from '../state/store';
import { answerOf } from '../state/sync';

export function useInspection({ snapshot, node: { ref } }: { snapshot: Snapshot; node: NodeView }) {
  const [answer, setAnswer] = useState<Answer<Inspection>>({});
  useEffect(() => {
    let isWanted = true;
    void answerOf(host.inspect({ branch: snapshot.view.branch.id, node: ref })).then(
      (next) => isWanted && setAnswer(next),
    );
    return () => void (isWanted = false);
  }, [snapshot, ref]);
  return answer;
}
