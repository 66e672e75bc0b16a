import type { Frame } from '../../src/frame';
import type { Pictures } from '../../src/protocol';

/** Decorative: whatever holds it names the frame. */
export function Picture({ digest, pictures }: { digest: string; pictures: Pictures }) {
  if (pictures.state !== 'ready') return <span className="picture" />;
  const address = 'folder' in pictures ? `${pictures.folder}/${digest}.jpg` : pictures.embedded[digest];
  return <img className="picture" src={address} alt="" loading="lazy" draggable={false} />;
}

export const timeOf = ({ time }: Pick<Frame, 'time'>) => (time === null ? '' : `${time.toFixed(2)} s`);

export const describeFrame = (frame: Frame) =>
  [`Frame ${frame.id}`, `source frame ${frame.sourceIndex}`, timeOf(frame)].filter(Boolean).join(', ');
