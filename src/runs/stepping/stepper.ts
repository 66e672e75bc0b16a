import { EventEmitter } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { inputError, messageOf } from '../../errors';
import type { Edit } from '../../graph/entries';
import { effectsBehind } from '../../graph/lookup';
import { count } from '../../text';
import type { Progress } from '../../worker/api';
import type { Change } from '../change';
import { describeForecast } from '../wording';
import { Breakpoints } from './breakpoints';
import { Course } from './course';
import { Cursor, type Motion, type Output, type Stop } from './cursor';
import type { Workplace } from './live-pass';
import { Outlook, type Found } from './outlook';
import { withSetting } from './pending-edits';
import type { Place } from './places';
import type { Target } from './target';

interface Events {
  running: [];
  stopped: [stop: Stop];
  ended: [];
  output: [text: string, kind: Output];
  progress: [progress: Progress];
}

/** A journey ends in a stop, or with the run. */
type Journey = () => Promise<Stop | undefined> | Stop | undefined;

/** One debugging session. A request to move resolves when the cursor sets out; events tell where it gets to. */
export class Stepper extends EventEmitter<Events> {
  readonly breakpoints = new Breakpoints();
  readonly course: Course;
  private cursor: Cursor;
  private target: Target | undefined;
  private state: 'stopped' | 'moving' | 'pausing' | 'restarting' | 'ended' = 'stopped';
  private journey = Promise.resolve();
  /** They wait for the next step forward. */
  private edits: Edit[] = [];

  constructor(workplace: Workplace) {
    super();
    this.course = new Course(workplace, {
      onProgress: (progress) => this.emit('progress', progress),
      onCancel: () => void this.end(),
    });
    this.cursor = this.newCursor();
  }

  get place() {
    return this.cursor.place;
  }

  outlook(place = this.place) {
    return new Outlook(this.course.walk, place, this.edits);
  }

  /** The same target again stays in its run: a saved one is rewound, a live one replayed with today's prompts. */
  async start(target: Target) {
    const { course } = this;
    const again = isDeepStrictEqual(target, this.target);
    const here = again && { run: course.walk.file, branch: course.walk.branch.id, options: {} };
    if (this.target && this.state !== 'ended') {
      this.state = 'restarting';
      await course.stopPass();
      await this.journey;
      this.halt();
    }
    await this.move(async () => {
      await course.open(here ? { ...target, ...here, kind: target.kind === 'saved' ? 'saved' : 'replay' } : target);
      this.target = target;
      this.edits = [];
      const cursor = (this.cursor = this.newCursor(target.noDebug));
      return () => cursor.arrive(target.stopOnEntry && 'entry') ?? cursor.forward('continue');
    });
  }

  /** Edits become one new branch first. */
  forward(motion: Motion) {
    return this.move(async () => {
      this.course.read();
      const inPlace = this.edits.length === 0 || (await this.fork({}));
      const { cursor } = this;
      return () => (inPlace ? undefined : cursor.arrive(motion !== 'continue' && 'step')) ?? cursor.forward(motion);
    });
  }

  backward(motion: 'continue' | 'over') {
    return this.move(() => () => this.cursor.backward(motion));
  }

  /** Asks the call behind a place again, with today's prompts, on a new branch, and stops on the reply. */
  retake({ visit, calls, ref }: Place) {
    return this.move(async () => {
      const { course, cursor } = this;
      const nodes = (visit ? effectsBehind(course.walk.branch, visit) : calls).map((call) => call.ref);
      await this.fork({ retakes: (visit ? [ref] : nodes).map((node) => ({ node })), prompts: 'today' });
      return async () => {
        const held = course.walk.places.filter((place) => course.holds(place));
        const wanted = held.find((place) => place.calls.some((call) => nodes.includes(call.ref)));
        cursor.jump(wanted ?? held[0] ?? cursor.place);
        if (!wanted) this.emit('output', `A change comes before ${ref}. Continue to get there.`, 'notice');
        return (wanted && (await cursor.makeCall())) ?? { reason: 'restart', hits: [] };
      };
    });
  }

  /** Moves to a node, calling nothing. Another branch is followed unless this one is live or has edits waiting. */
  goTo(ref: string, branch = this.course.walk.branch.id) {
    const { walk, isLive } = this.course;
    if (this.state !== 'stopped' || (branch !== walk.branch.id && (isLive || this.edits.length > 0))) return;
    this.course.read(walk.file, branch);
    const place = this.course.walk.places.find((one) => one.ref === ref);
    if (!place) return this.course.read(walk.file, walk.branch.id);
    this.cursor.jump(place);
    this.emit('stopped', { reason: 'goto', hits: [] });
  }

  pause() {
    if (this.state !== 'moving') return;
    this.state = 'pausing';
    this.emit('output', 'Pausing when the call in flight returns.', 'notice');
  }

  async set(target: Found, text: string) {
    this.requireStopped();
    const edits = (this.edits = withSetting(this.course, this.edits, target, text));
    if (edits.length === 0) return void this.emit('output', 'No edit is waiting.', 'notice');
    const preview = await this.course.preview({ edits });
    const waiting = `${count(edits.length, 'edit')} waiting: the next step forward makes a branch.`;
    this.emit('output', [waiting, describeForecast(preview), ...preview.advice].join(' '), 'notice');
  }

  /** A live run is left unlocked and can be resumed. */
  async end() {
    const first = this.state !== 'ended';
    this.state = 'ended';
    await this.course.close();
    if (first) this.emit('ended');
  }

  private newCursor(noDebug = false) {
    return new Cursor(this.course, noDebug ? new Breakpoints() : this.breakpoints, {
      print: (text, kind) => this.emit('output', text, kind),
      onCall: ({ summary }) => this.emit('progress', { message: summary }),
      interruption: () => (this.isAbandoned() ? 'abandon' : this.state === 'pausing' ? 'pause' : undefined),
    });
  }

  private async fork(change: Change) {
    const { places } = this.course.walk;
    await this.course.fork({ ...change, edits: this.edits });
    this.edits = [];
    const { id, label } = this.course.walk.branch;
    this.emit('output', `Branch ${id}: ${label}.`, 'trace');
    return this.cursor.carryOver(places);
  }

  /** If `prepare` throws, the debugger is stopped where it was. */
  private async move(prepare: () => Promise<Journey> | Journey) {
    this.requireStopped();
    this.state = 'moving';
    try {
      this.journey = this.travel(await prepare());
    } catch (error) {
      if (this.halt() && this.target) {
        const kept = this.edits.length > 0 ? ' Your edits still wait; Restart drops them.' : '';
        this.emit('output', messageOf(error) + kept, 'fault');
        this.emit('stopped', { reason: 'pause', hits: [] });
      }
      throw error;
    }
  }

  private async travel(journey: Journey) {
    // Whoever asked hears back before anything is announced.
    await setImmediate();
    if (this.isAbandoned()) return;
    let stop;
    try {
      this.emit('running');
      stop = await journey();
    } catch (error) {
      this.emit('output', messageOf(error), 'fault');
    }
    if (this.isAbandoned()) return;
    if (!stop) return this.end();
    this.halt();
    this.emit('stopped', stop);
  }

  private isAbandoned() {
    return this.state === 'ended' || this.state === 'restarting';
  }

  private halt() {
    if (this.state !== 'ended') this.state = 'stopped';
    return this.state === 'stopped';
  }

  private requireStopped() {
    if (this.state !== 'stopped') throw inputError('The debugger is not stopped.', 'Pause it first.');
  }
}
