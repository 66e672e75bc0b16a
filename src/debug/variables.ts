import { Handles } from '@vscode/debugadapter';
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { inputError } from '../errors';
import { isContainer } from '../json';
import { assignmentIn, compile } from '../runs/stepping/expression';
import { fieldOf, type Found, type Outlook } from '../runs/stepping/outlook';
import { END, isPending, type Place } from '../runs/stepping/places';
import type { Stepper } from '../runs/stepping/stepper';
import { brief, count } from '../text';

/** Read afresh each time, so that a list that is open shows an edit. */
interface Listing {
  place: Place;
  rows(outlook: Outlook): [name: string, found: Found][];
}

function rowsOf(found: Found | undefined): ReturnType<Listing['rows']> {
  if (typeof found?.value === 'string')
    return found.value.split('\n').map((line, index) => [String(index + 1), { value: line, expression: '' }]);
  return found && isContainer(found.value) ? Object.keys(found.value).map((key) => [key, fieldOf(found, key)]) : [];
}

/** Plain values are spelt in full, as JSON, since that text is what the user edits. */
function spell({ value, home }: Found, isEdited: boolean) {
  if (!isContainer(value)) return JSON.stringify(value ?? null);
  if (home?.path.length === 0) return `${brief(home.visit.summary)}${isEdited ? ' (edit waiting)' : ''}`;
  if (!Object.values(value).some(isContainer)) return JSON.stringify(value);
  return Array.isArray(value) ? count(value.length, 'item') : brief(JSON.stringify(value), 200);
}

/** Scopes, variables and expressions, until the cursor next moves. */
export class Variables {
  private readonly listings = new Handles<Listing | undefined>();

  constructor(private readonly stepper: Stepper) {}

  forget() {
    this.listings.reset();
  }

  /** A client opens the first, so that is what the stop is about. */
  scopes(place: Place): Dap.Scope[] {
    const scope = (name: string, rows: Listing['rows']) => ({
      name,
      variablesReference: this.listings.create({ place, rows }),
      expensive: false,
    });
    const { own, call } = this.stepper.outlook(place);
    const state = scope('State', (outlook) =>
      // Criteria are listed by their check.
      outlook.state.filter(({ home }) => !home?.visit.parent).map((found) => [found.expression, found]),
    );
    const node = own ? [scope(place.ref === END ? 'Result' : 'Node', (outlook) => rowsOf(outlook.own))] : [];
    if (!call) return [...node, state];
    const request = scope(isPending(place) ? 'Pending request' : 'Request', () => {
      const rows = rowsOf({ value: call.request, expression: 'request' });
      return call.tries.length > 0 ? [...rows, ['tries', { value: call.tries, expression: 'tries' }]] : rows;
    });
    return own ? [...node, state, request] : [request, state];
  }

  list(reference: number): Dap.Variable[] {
    const { rows, outlook } = this.open(reference);
    return rows.map(([name, found]) => ({ name, ...this.present(found, outlook) }));
  }

  async set({ variablesReference, name, value }: Dap.SetVariableArguments) {
    const { rows, outlook } = this.open(variablesReference);
    const [, target] = rows.find(([row]) => row === name) ?? [];
    if (!target) throw inputError(`There is no variable "${name}" here.`, 'Pick one from the list.');
    return this.assign(target, value, outlook.place);
  }

  setExpression(place: Place, expression: string, value: string) {
    return this.assign(compile(expression)(this.stepper.outlook(place)), value, place);
  }

  /** Only the console assigns: a watch or a hover is evaluated again at every stop. */
  async evaluate(place: Place, { expression, context }: Dap.EvaluateArguments) {
    const assignment = context === 'repl' ? assignmentIn(expression) : undefined;
    const outlook = this.stepper.outlook(place);
    if (assignment) {
      const { value, ...rest } = await this.setExpression(place, assignment.path, assignment.value);
      return { result: value, ...rest };
    }
    const found = compile(expression)(outlook);
    const { value, ...rest } = this.present(found, outlook);
    const isText =
      typeof found.value === 'string' &&
      (context === 'clipboard' || (context === 'repl' && rest.variablesReference > 0));
    if (isText) return { result: String(found.value), variablesReference: 0 };
    return { result: context === 'clipboard' ? JSON.stringify(found.value, null, 2) : value, ...rest };
  }

  private async assign(target: Found, text: string, place: Place) {
    await this.stepper.set(target, text);
    const outlook = this.stepper.outlook(place);
    return this.present(outlook.find(target.expression), outlook);
  }

  private open(reference: number) {
    const listing = this.listings.get(reference);
    if (!listing) throw inputError('That variable is from an earlier stop.', 'Evaluate it again.');
    const outlook = this.stepper.outlook(listing.place);
    return { outlook, rows: listing.rows(outlook) };
  }

  private present(found: Found, outlook: Outlook) {
    const { value, expression, home } = found;
    const opens = isContainer(value)
      ? Object.keys(value).length > 0
      : typeof value === 'string' && value.includes('\n');
    const rows: Listing['rows'] = (now) => rowsOf(home ? now.find(expression) : found);
    return {
      value: spell(found, outlook.isEdited(found)),
      evaluateName: expression || undefined,
      variablesReference: opens ? this.listings.create({ place: outlook.place, rows }) : 0,
      presentationHint: { attributes: home && home.path.length > 0 ? [] : ['readOnly'] },
    };
  }
}
