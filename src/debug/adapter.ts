// Translates between the Debug Adapter Protocol and a Stepper, which makes every decision.
import { EventEmitter, once } from 'node:events';
import * as protocol from '@vscode/debugadapter';
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { messageOf, RetacError } from '../errors';
import { percentOf } from '../progress';
import { completions } from '../runs/stepping/expression';
import type { Stop } from '../runs/stepping/cursor';
import type { Stepper } from '../runs/stepping/stepper';
import { targetOf } from '../runs/stepping/target';
import { BreakpointRequests, describeStop, EXCEPTION_FILTERS } from './breakpoints';
import { framesAt } from './stack';
import { Variables } from './variables';

const THREAD = 1;
const PROGRESS = 'work';
const CATEGORIES = { trace: 'stdout', notice: 'console', fault: 'stderr' };

const CAPABILITIES: Dap.Capabilities = {
  exceptionBreakpointFilters: EXCEPTION_FILTERS,
  completionTriggerCharacters: ['.', '/'],
  supportsCompletionsRequest: true,
  supportsClipboardContext: true,
  supportsConditionalBreakpoints: true,
  supportsConfigurationDoneRequest: true,
  supportsExceptionFilterOptions: true,
  supportsExceptionInfoRequest: true,
  supportsFunctionBreakpoints: true,
  supportsHitConditionalBreakpoints: true,
  supportsLogPoints: true,
  supportsRestartFrame: true,
  supportsRestartRequest: true,
  supportsSetExpression: true,
  supportsSetVariable: true,
  supportsStepBack: true,
  supportsTerminateRequest: true,
};

/** Clients show these requests' errors where the user typed, and need no notification besides. */
const QUIET = ['evaluate', 'completions', 'variables', 'scopes', 'stackTrace', 'setVariable', 'setExpression'];

export class Adapter extends protocol.DebugSession {
  private readonly breakpoints;
  private readonly variables;
  private readonly handshake = new EventEmitter();
  private readonly configured = once(this.handshake, 'done');
  private client: Partial<Dap.InitializeRequestArguments> = {};
  private launched: { request: 'launch' | 'attach'; configuration: object } | undefined;
  private lastStop: Stop | undefined;
  private showsProgress = false;

  /** `asNotice` makes a run's words safe for the client's notifications. */
  constructor(
    private readonly stepper: Stepper,
    private readonly asNotice = (text: string) => text,
  ) {
    super();
    this.breakpoints = new BreakpointRequests(stepper);
    this.variables = new Variables(stepper);
    stepper.on('stopped', (stop) => this.stopped(stop));
    stepper.on('progress', (progress) => this.progress(progress.message, percentOf(progress)));
    stepper.on('output', (text, kind) => this.sendEvent(new protocol.OutputEvent(`${text}\n`, CATEGORIES[kind])));
    stepper.on('ended', () => {
      this.endProgress();
      this.sendEvent(new protocol.TerminatedEvent());
    });
  }

  /** Each gives its response's body, or throws its error. */
  private readonly requests: Record<string, (args: never) => unknown> = {
    initialize: (client: Dap.InitializeRequestArguments) => {
      this.client = client;
      setImmediate(() => this.sendEvent(new protocol.InitializedEvent()));
      return CAPABILITIES;
    },
    configurationDone: () => void this.handshake.emit('done'),
    launch: (configuration: object) => this.begin('launch', configuration),
    attach: (configuration: object) => this.begin('attach', configuration),
    restart: (args: Dap.RestartArguments) =>
      this.begin(this.launched?.request ?? 'launch', args.arguments ?? this.launched?.configuration ?? {}),
    terminate: () => this.stepper.end(),
    disconnect: () => this.stepper.end(),

    setBreakpoints: (args: Dap.SetBreakpointsArguments) => this.breakpoints.inSource(args),
    setFunctionBreakpoints: (args: Dap.SetFunctionBreakpointsArguments) => this.breakpoints.byName(args),
    setExceptionBreakpoints: (args: Dap.SetExceptionBreakpointsArguments) => this.breakpoints.onEvents(args),

    continue: () => this.stepper.forward('continue').then(() => ({ allThreadsContinued: true })),
    next: () => this.stepper.forward('over'),
    stepIn: () => this.stepper.forward('into'),
    stepOut: () => this.stepper.forward('out'),
    stepBack: () => this.stepper.backward('over'),
    reverseContinue: () => this.stepper.backward('continue'),
    restartFrame: ({ frameId }: Dap.RestartFrameArguments) => this.stepper.retake(this.placeOf(frameId)),
    pause: () => this.stepper.pause(),

    threads: () => {
      const { course } = this.stepper;
      return { threads: [new protocol.Thread(THREAD, course.hasBegun ? course.walk.branch.id : 'main')] };
    },
    stackTrace: ({ startFrame = 0, levels }: Dap.StackTraceArguments) => {
      const frames = framesAt(this.stepper, this.lastStop).map(({ shown }, index) => ({ id: index + 1, ...shown }));
      const stackFrames = frames.slice(startFrame, levels ? startFrame + levels : undefined);
      return { stackFrames, totalFrames: frames.length };
    },
    exceptionInfo: () => {
      const description = this.lastStop && describeStop(this.lastStop).text;
      return { exceptionId: this.stepper.place.ref, description, breakMode: 'always' };
    },
    scopes: ({ frameId }: Dap.ScopesArguments) => ({ scopes: this.variables.scopes(this.placeOf(frameId)) }),
    variables: (args: Dap.VariablesArguments) => ({ variables: this.variables.list(args.variablesReference) }),
    setVariable: (args: Dap.SetVariableArguments) => this.variables.set(args),
    setExpression: ({ frameId, expression, value }: Dap.SetExpressionArguments) =>
      this.variables.setExpression(this.placeOf(frameId), expression, value),
    evaluate: (args: Dap.EvaluateArguments) => this.variables.evaluate(this.placeOf(args.frameId), args),
    completions: ({ frameId, text, column }: Dap.CompletionsArguments) => {
      const typed = text.slice(0, column - 1);
      const { start, paths } = completions(typed, this.stepper.outlook(this.placeOf(frameId)));
      return { targets: paths.map((label) => ({ label, type: 'variable', length: typed.length - start })) };
    },
  };

  protected override dispatchRequest(request: Dap.Request) {
    void this.answer(request);
  }

  /** The connection is gone. The base class would end the process. */
  override shutdown() {
    void this.stepper.end();
  }

  override dispose() {
    this.shutdown();
  }

  private async answer(request: Dap.Request) {
    const response: Dap.Response = new protocol.Response(request);
    try {
      const handler = Object.hasOwn(this.requests, request.command) ? this.requests[request.command] : undefined;
      if (!handler) throw new Error(`The request "${request.command}" is not supported.`);
      response.body = await handler((request.arguments ?? {}) as never);
      this.sendResponse(response);
    } catch (error) {
      this.endProgress();
      const isCancelled = error instanceof RetacError && error.kind === 'cancelled';
      const showUser = !isCancelled && !QUIET.includes(request.command);
      this.sendErrorResponse(response, { id: 1, format: this.asNotice(messageOf(error)), showUser });
    }
  }

  private async begin(request: 'launch' | 'attach', configuration: object) {
    const target = targetOf(request, configuration);
    // A step's response implies this. Sent just ahead of a stop, it would make VS Code lose the stop's reason.
    if (this.lastStop) this.sendEvent(new protocol.ContinuedEvent(THREAD, true));
    this.launched = { request, configuration };
    await this.configured;
    await this.stepper.start(target);
  }

  private placeOf(frameId = 1) {
    return framesAt(this.stepper, undefined)[frameId - 1]?.place ?? this.stepper.place;
  }

  private stopped(stop: Stop) {
    this.lastStop = stop;
    this.variables.forget();
    this.endProgress();
    for (const breakpoint of this.breakpoints.changed())
      this.sendEvent(new protocol.BreakpointEvent('changed', breakpoint));
    const refreshes = this.client.supportsInvalidatedEvent === true;
    // After a selection the user is at work in another view, which must keep the keyboard.
    const preserveFocusHint = refreshes && stop.reason === 'goto';
    const body = { ...describeStop(stop), threadId: THREAD, allThreadsStopped: true, preserveFocusHint };
    this.sendEvent(new protocol.Event('stopped', body));
    // Without this, VS Code shows the last stop's variables: for 400 ms, or for good if it keeps its focus.
    if (refreshes) this.sendEvent(new protocol.InvalidatedEvent(['variables']));
  }

  private progress(text: string, percentage: number | undefined) {
    if (!this.client.supportsProgressReporting) return;
    const body = { progressId: PROGRESS, title: 'ReTAC', message: this.asNotice(text), percentage };
    this.sendEvent(new protocol.Event(this.showsProgress ? 'progressUpdate' : 'progressStart', body));
    this.showsProgress = true;
  }

  private endProgress() {
    if (this.showsProgress) this.sendEvent(new protocol.ProgressEndEvent(PROGRESS));
    this.showsProgress = false;
  }
}
