// A form for any value that has a JSON Schema.
import { escapePath } from 'dot-prop';
import { createContext, use, useEffect, useRef, useState } from 'react';
import { differences } from '../../src/graph/difference';
import { allowsNull, alternatives, type JsonSchema } from '../../src/json-schema';
import { brief } from '../../src/text';
import { Button, Checkbox, Dropdown, Icon, IconButton, TextInput } from '../controls';
import { classes, words } from '../names';
import { blankOf, controlFor, gistOf, isRecord, itemOf, textOf, valueOf } from './fields';

export interface Editor {
  /** `typed`: it is one keystroke of several. */
  set: (path: string, value: unknown, typed?: boolean) => void;
  /** The paths that have a pending edit. */
  changed: string[];
  readOnly: boolean;
  /** The path of a list's item to open. */
  opened?: string | undefined;
  /** Opens the source code that the value holds in an editor tab. */
  openSource?: () => void;
}

export const EditorContext = createContext<Editor>({ set: () => undefined, changed: [], readOnly: true });

interface FieldProps {
  label: string;
  path: string;
  schema: JsonSchema;
  value: unknown;
}

export function Fields({ path, schema, value }: Omit<FieldProps, 'label'>) {
  const { changed } = use(EditorContext);
  const [{ properties = {} } = {}] = alternatives(schema);
  return (
    <div className="fields">
      {Object.entries(properties).map(([name, field]) => {
        if (field.readOnly) return null;
        const own = path ? `${path}.${escapePath(name)}` : escapePath(name);
        const control = controlFor(field);
        const Control =
          { group: Group, list: List, choice: Choice, flag: Flag, source: Source }[control as string] ?? Text;
        return (
          <div
            key={name}
            className={classes('field', control, name.length > 18 && 'wide', changed.includes(own) && 'changed')}
            title={field.description}
          >
            <Control label={words(name)} path={own} schema={field} value={isRecord(value) ? value[name] : undefined} />
          </div>
        );
      })}
    </div>
  );
}

const LONG = 30;

function Text({ label, path, schema, value }: FieldProps) {
  const { set, readOnly } = use(EditorContext);
  const control = controlFor(schema);
  // What was typed stays as typed ("4," on the way to "4, 5") until the value changes some other way, such as undo.
  const [typed, setTyped] = useState<string>();
  const isCurrent = typed !== undefined && differences(valueOf(typed, schema), value ?? null).length === 0;
  const text = isCurrent ? typed : textOf(value, control);
  // Chosen once: swapping the control while the user types would lose the focus.
  const [rows] = useState(
    control === 'json'
      ? Math.min(text.split('\n').length + 1, 8)
      : text.length > LONG
        ? Math.min(Math.ceil(text.length / 40) + 1, 5)
        : 0,
  );
  const onChange = (next: string) => {
    setTyped(next);
    set(path, valueOf(next, schema), true);
  };
  return <TextInput label={label} value={text} rows={rows} disabled={readOnly} onChange={onChange} />;
}

function Source({ label, value }: FieldProps) {
  const { openSource } = use(EditorContext);
  return (
    <div className="stack" role="group" aria-label={label}>
      <pre>{textOf(value, 'source')}</pre>
      {openSource && (
        <Button icon="go-to-file" title="Edit it beside the run. Saving runs it, on a new branch" onClick={openSource}>
          Open in editor
        </Button>
      )}
    </div>
  );
}

function Choice({ label, path, schema, value }: FieldProps) {
  const { set, readOnly } = use(EditorContext);
  const values = [...(alternatives(schema)[0]?.enum ?? []), ...(allowsNull(schema) ? [null] : [])];
  const options = values.map((option, index) => ({ value: String(index), text: textOf(option, 'text') || 'none' }));
  return (
    <>
      <span className="label" aria-hidden>
        {label}
      </span>
      <Dropdown
        label={label}
        options={options}
        value={String(values.indexOf(value ?? null))}
        disabled={readOnly}
        onChange={(index) => set(path, values[Number(index)])}
      />
    </>
  );
}

function Flag({ label, path, value }: FieldProps) {
  const { set, readOnly } = use(EditorContext);
  return <Checkbox label={label} value={value === true} disabled={readOnly} onChange={(next) => set(path, next)} />;
}

function Group({ label, ...field }: FieldProps) {
  const { set, readOnly } = use(EditorContext);
  const { path, schema, value } = field;
  const isThere = isRecord(value);
  return (
    <div role="group" aria-label={label}>
      <div className="label">
        {label} {!isThere && '(none)'}
        {!isThere && (
          <IconButton
            icon="add"
            label={`Add ${label}`}
            disabled={readOnly}
            onClick={() => set(path, blankOf(schema))}
          />
        )}
        {isThere && allowsNull(schema) && (
          <IconButton icon="trash" label={`Remove ${label}`} disabled={readOnly} onClick={() => set(path, null)} />
        )}
      </div>
      {isThere && <Fields {...field} />}
    </div>
  );
}

function List({ label, path, schema, value }: FieldProps) {
  const { set, readOnly } = use(EditorContext);
  const items: unknown[] = Array.isArray(value) ? value : [];
  const [added, setAdded] = useState<number>();
  function add() {
    setAdded(items.length);
    set(path, [...items, items.at(-1) ?? blankOf(itemOf(schema))]);
  }
  return (
    <div role="group" aria-label={label}>
      <div className="label">
        {label} ({items.length})
        <IconButton icon="add" label={`Add to ${label}`} disabled={readOnly} onClick={add} />
      </div>
      {items.map((item, index) => (
        <ListItem
          key={index}
          label={`item ${index + 1} of ${label}`}
          path={`${path}.${index}`}
          schema={itemOf(schema)}
          value={item}
          startsOpen={items.length === 1 || index === added}
          onRemove={() => set(path, items.toSpliced(index, 1))}
        />
      ))}
    </div>
  );
}

function ListItem({
  label,
  startsOpen,
  onRemove,
  ...field
}: FieldProps & { startsOpen: boolean; onRemove: () => void }) {
  const { readOnly, opened } = use(EditorContext);
  const isPointedAt = opened === field.path;
  const [toggled, setToggled] = useState<boolean>();
  const isOpen = toggled ?? (startsOpen || isPointedAt);
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (isPointedAt) element.current?.scrollIntoView({ block: 'nearest' });
  }, [isPointedAt]);
  return (
    <div className="list-item" ref={element}>
      <div className="list-head">
        <button type="button" aria-expanded={isOpen} onClick={() => setToggled(!isOpen)}>
          <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
          <span>{brief(gistOf(field.value)) || label}</span>
        </button>
        <IconButton icon="trash" label={`Remove ${label}`} disabled={readOnly} onClick={onRemove} />
      </div>
      {isOpen && <Fields {...field} />}
    </div>
  );
}
